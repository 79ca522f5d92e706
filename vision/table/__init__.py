"""Reading a still picture of the table: its plane, its edge, Devil and the row."""
