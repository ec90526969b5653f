package main

import "dqstudio/internal/studio"

type suggestionFlags struct{}

func (f suggestionFlags) configureSuggestions(config *studio.Config) error { return nil }
