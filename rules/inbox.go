package rules

import "time"

// Topic is what a notice is about.
type Topic string

// The topics.
const (
	TopicReview   Topic = "review"
	TopicDecision Topic = "decision"
	TopicReply    Topic = "reply"
	TopicIncident Topic = "incident"
)

// Topics lists them in the order that pages show.
var Topics = []Topic{TopicReview, TopicDecision, TopicReply, TopicIncident}

// Notice is an item of people's inboxes.
type Notice struct {
	ID    string `json:"id"`
	Topic Topic  `json:"topic"`
	// To lists addresses and groups. Of those, it reaches whoever can see Home, apart from Actor.
	To      []string  `json:"-"`
	Home    Scope     `json:"-"`
	Actor   string    `json:"actor,omitempty"`
	Subject string    `json:"subject"`
	Detail  string    `json:"detail,omitempty"`
	Path    string    `json:"path"`
	At      time.Time `json:"at"`
	// Awaits is the id of a document, or the key of a table. The notice lapses once that has no change in review.
	Awaits string `json:"-"`
	Unread bool   `json:"unread"`
}

// Inbox is what a person has chosen about their notices. Its ID is their address.
type Inbox struct {
	Head
	ReadUntil time.Time
	// Mailed lists the topics that they also want by e-mail, and Chosen says that they have said so.
	Mailed []Topic
	Chosen bool
	// Groups are theirs as of their last visit, for telling which notices to mail.
	Groups []string
}

// Names lists what the caller can be addressed as, or named as an owner by.
func (c Caller) Names() []string { return append([]string{c.Email}, c.Groups...) }
