"""What a result says, apart from how it is drawn. Games write documents; `report` renders them."""
