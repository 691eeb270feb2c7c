from deepepi_core.cli import main

main(prog_name="deepepi")
