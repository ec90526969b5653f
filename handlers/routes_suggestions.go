package handlers

func (s *Server) addSuggestionPages(get, post pageRoute) {}

func (a api) addSuggestions() {}
