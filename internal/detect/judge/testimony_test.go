package judge_test

import (
	"fmt"
	"testing"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/stagetest"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/post"
)

func TestABurstFromOneSourceHasNoStrength(t *testing.T) {
	span := towntest.Span(at(10, 18), 2)
	for _, oneSource := range []bool{true, false} {
		town := towntest.New(1, 14, 400).WithChatter()
		town.Gather(towntest.Crowd{From: at(10, 18), Hours: 2, People: 60, At: field})
		for i := len(town.Posts) - 60; i < len(town.Posts); i++ {
			p := &town.Posts[i]
			p.Tags = []string{"wind"}
			if oneSource {
				p.Text = fmt.Sprintf("gusts %d", i)
			}
		}
		j := stagetest.Judge(town)
		for _, claim := range []judge.Claim{stagetest.Surge(field, 150, span), stagetest.Topic("wind", span)} {
			f := j.Test(claim)
			heard := j.Hear(&f).Independent
			if f.Strength < plain || oneSource && heard.Strength > faint || !oneSource && heard.Strength < plain {
				t.Errorf("a %s from one source (%v): a strength of %.1f, and %.1f once heard", claim.Kind, oneSource, f.Strength, heard.Strength)
			}
		}
	}
}

func TestABotThatFallsSilentIsNoLull(t *testing.T) {
	for _, isBot := range []bool{true, false} {
		town := towntest.New(1, 21, 400).WithAuthors(5000)
		for hour := range 21 * 24 {
			p := towntest.Post{Hour: float64(hour), At: field, Author: fmt.Sprint("guest", hour)}
			if isBot {
				p.Author = "bot"
			}
			if p.Day() != 15 && p.Day() != 16 {
				town.Posts = append(town.Posts, p)
			}
		}
		j := stagetest.Judge(town)
		f := j.Test(judge.Claim{Kind: event.Lull, Subject: counts.Subject{Square: counts.Around(field, 150)}, Span: towntest.Span(at(15, 0), 48)})
		want := f.Strength
		if isBot {
			want = 0
		}
		if heard := j.Hear(&f).Independent; f.Strength < faint || heard.Strength != want {
			t.Errorf("a bot (%v): a strength of %.1f, and %.1f once heard", isBot, f.Strength, heard.Strength)
		}
	}
}

func TestABurstOfAWordSaysWhichWord(t *testing.T) {
	town := towntest.New(1, 14, 400).WithChatter()
	town.Gather(towntest.Crowd{From: at(10, 18), Hours: 1, People: 40, Spread: 3000})
	for i := len(town.Posts) - 40; i < len(town.Posts); i++ {
		town.Posts[i].Text = "Earthquake " + town.Posts[i].Text
	}
	j := stagetest.Judge(town)
	tags := &j.Model.View.Tags
	f := j.Test(stagetest.Topic(tags.Names[tags.FindWord(post.AppendWords(nil, []byte("earthquake"))[0])], towntest.Span(at(10, 18), 1)))
	if heard := j.Hear(&f); heard.Word != "earthquake" || len(heard.Rows) != 40 || heard.Independent.Strength < plain {
		t.Errorf("%q in %d posts, with a strength of %.1f", heard.Word, len(heard.Rows), heard.Independent.Strength)
	}
}
