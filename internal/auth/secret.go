// Package auth tells who is calling: it makes and hashes secrets, and speaks OpenID Connect.
package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
)

// NewSecret returns an unguessable token, link or session. The prefix lets scanners spot a leaked one.
func NewSecret() string { return "dqs_" + rand.Text() }

// Hash is what is stored of a secret. Secrets are random, so a fast hash is enough.
func Hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}
