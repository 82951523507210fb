from housesim.cli import main

main()
