package main

type contractCommands struct{}
