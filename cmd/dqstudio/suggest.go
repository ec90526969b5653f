package main

type suggestionCommands struct{}
