from rheme.cli import main

main()
