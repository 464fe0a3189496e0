package fact

// Digest is a short message for the user's phone. All of it is plain text:
// each route makes it inert in its own markup, and adds the markup itself.
type Digest struct {
	// Headline must work alone on a lock screen.
	Headline string `json:"headline"`
	// Context is a line under the headline that is never cut.
	Context string `json:"context,omitempty"`
	// Items are bullet points, most important first. Those that do not fit
	// in one message become "and N more".
	Items []string `json:"items,omitempty"`
	// Footer holds closing lines, such as what is unknown.
	Footer []string `json:"footer,omitempty"`
	Links  []Link   `json:"links,omitempty"`
	// Picture is a PNG, attached where the route allows.
	Picture []byte `json:"picture,omitempty"`
}

// Link is an http or https address with its label.
type Link struct {
	Label string `json:"label"`
	URL   string `json:"url"`
}
