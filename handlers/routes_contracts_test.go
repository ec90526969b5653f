//go:build cgo

package handlers_test

var whoMayContract = []permitted{}
