package handlers

func (s *Server) addContractPages(get, post pageRoute) {}

func (a api) addContracts() {}
