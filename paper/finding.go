package paper

import "github.com/throng/throng/event"

// Finding is something that a method flags, with what the method knows of its size.
type Finding struct {
	Proposal
	Score     float64 // on the method's own scale
	Posts     int
	Expected  float64        // 0 if the method expects no count
	Footprint *event.Polygon // may be nil
}

// Proposals returns the claims that the findings make.
func Proposals(findings []Finding) []Proposal {
	var proposals []Proposal
	for _, finding := range findings {
		proposals = append(proposals, finding.Proposal)
	}
	return proposals
}
