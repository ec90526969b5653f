package studio

// SuggestionConfig is what the profiler, plain language and the library need.
type SuggestionConfig struct{}

type suggestionServices struct{}

func (s *Studio) wireSuggestions(config Config) {}
