// Package e2e tests the built program from outside: in Chromium, and by killing it.
//
// DQ_SCREENSHOTS names a folder in which to keep a picture of every page, in both themes and at
// phone width. testdata/axe.min.js is axe-core 4.14.1 from npm.
package e2e
