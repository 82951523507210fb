"""What a result says, apart from how it is drawn. `views` write documents, and `report` renders them."""
