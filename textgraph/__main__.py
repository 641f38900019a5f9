from textgraph.cli import main

main()
