package studio

import "dqstudio/internal/assist"

// SuggestionConfig is what the profiler, plain language and the library need.
type SuggestionConfig struct {
	// Model is nil where the built-in reader does all the reading.
	Model *assist.Model
}

type suggestionServices struct {
	Profiles    *Profiles
	Suggestions *Suggestions
	Library     *Library
}

func (s *Studio) wireSuggestions(config Config) {
	s.Profiles = &Profiles{results: config.Results, tables: s.Tables, runs: s.Runs}
	s.Suggestions = &Suggestions{state: config.State, results: config.Results, tables: s.Tables, rules: s.Rules, runs: s.Runs, profiles: s.Profiles, model: config.Suggestions.Model}
	s.Library = &Library{state: config.State, tables: s.Tables, rules: s.Rules, suggestions: s.Suggestions}
}
