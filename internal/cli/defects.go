package cli

func defectsCommand() command { return command{} }
