// Package stagetest sets the detector's stages up on a made-up town, with their default numbers, for their tests.
package stagetest

import (
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/witness"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/post"
)

// Fit fits a model to a view.
func Fit(view counts.View) *model.Model { return model.Fit(view, new(model.DefaultParams()), nil) }

// Posts returns a town's raw posts, with a view of all their days.
func Posts(town *towntest.Town) *witness.Posts {
	view, _ := town.View()
	table := town.Table()
	if len(table.Text.All()) == 0 { // a feed of categories has no column of texts
		table.Text = post.Lists[byte]{}
	}
	during := func(span clock.Span) []*post.Posts {
		return []*post.Posts{table.Between(span.From.Unix(), span.To.Unix())}
	}
	return &witness.Posts{View: &view, Plane: towntest.Plane, Params: new(witness.DefaultParams()), During: during}
}

// Judge returns a judge that knows all of a town's days.
func Judge(town *towntest.Town) *judge.Judge {
	posts := Posts(town)
	return &judge.Judge{Model: Fit(*posts.View), Coverage: &posts.View.Coverage, Posts: posts, Params: new(judge.DefaultParams())}
}

// Surge claims that there was a crowd within so many metres of a place.
func Surge(place geo.XY, radius float64, span clock.Span) judge.Claim {
	return judge.Claim{Kind: event.Surge, Subject: counts.Subject{Square: counts.Around(place, radius)}, Span: span}
}

// Topic claims that a tag burst.
func Topic(tag string, span clock.Span) judge.Claim {
	return judge.Claim{Kind: event.Topic, Subject: counts.Subject{Tag: tag}, Span: span}
}
