from deepepi_core.ui.shell import navigate

navigate()
