from uwcore.cli import main

main()
