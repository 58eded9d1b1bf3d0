package cli

func withReport(c command) command { return c }
