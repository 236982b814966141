package webhook

import (
	"fmt"
	"strings"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/base/words"
)

// slackMessage is what an incoming webhook takes. Tags come from the public, so formatting is off.
type slackMessage struct {
	Text     string `json:"text"`
	Markdown bool   `json:"mrkdwn"`
	Unfurl   bool   `json:"unfurl_links"`
}

func slackMessageOf(alert api.Alert) slackMessage {
	stage := alert.Stage
	if alert.Over && stage == event.Updated {
		stage = stageOver
	} else if alert.Again != "" && stage != event.Closed {
		stage = event.Stage(alert.Again)
	}
	text := fmt.Sprintf("%s, %s: %s", alert.Region, stage, describe(alert.Change))
	if alert.URL != "" {
		text += " " + alert.URL
	}
	// Slack's mentions and links are in angle brackets; its look-alikes also heed a bare @channel.
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b")
	return slackMessage{Text: escape.Replace(words.Harmless(text))}
}

// noveltyOf writes "Routine: like 12 others here."
func noveltyOf(found *event.Event) string {
	name := words.Capital(string(found.Novelty))
	if found.Because == "" {
		return name + "."
	}
	return name + ": " + found.Because + "."
}

func describe(change event.Change) string {
	if gap := change.Gap; gap != nil {
		from := "any source"
		if gap.Source != "" {
			from = gap.Source
		}
		text := fmt.Sprintf("no posts from %s, %s", from, words.Span(gap.Start, gap.End))
		if change.Stage == event.Closed {
			text += ". The gap has ended."
		}
		return text
	}
	found := change.Event
	if found.MergedInto != "" {
		return fmt.Sprintf("event %s is part of %s", found.ID, found.MergedInto)
	}
	where := "citywide"
	if found.Scope == event.Local {
		where = fmt.Sprintf("%s (%.4f, %.4f)", found.Place, found.Lat, found.Lon)
	}
	sentences := []string{
		fmt.Sprintf("%s %s, %s.", found.Kind, where, words.Span(found.Start, found.End)),
		fmt.Sprintf("%s %s where %s are usual; by chance once in %s.",
			words.Count(found.Observed), found.Unit, words.About(found.Expected), words.Rarity(found.RecurrenceDays)),
	}
	if found.Novelty != "" {
		sentences = append(sentences, noveltyOf(found))
	}
	if found.Unknown {
		sentences = append(sentences, "Its feed is silent, so whether it goes on is unknown.")
	} else if found.Ongoing {
		sentences = append(sentences, "Going on.")
	}
	if found.TimesHere > 1 {
		sentences = append(sentences, fmt.Sprintf("This place has had %d.", found.TimesHere))
	}
	if found.Story != "" && found.Story != found.ID {
		sentences = append(sentences, fmt.Sprintf("Same story as %s.", found.Story))
	}
	sentences = append(sentences, "Event", found.ID, words.Hashtags(found.Tags), strings.Join(found.Words, " "))
	return strings.Join(strings.Fields(strings.Join(sentences, " ")), " ")
}
