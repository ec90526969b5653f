//go:build cgo

package handlers_test

var whoMaySuggest = []permitted{}
