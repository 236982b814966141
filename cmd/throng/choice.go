package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
)

// choiceFlags choose which events are reported.
type choiceFlags struct {
	selection throng.Selection
	kinds     []string
	novelties []string
	previous  string
}

// registerPeriod leaves out the flags that would keep a part of what happened from a reader who cannot know that.
func (f *choiceFlags) registerPeriod(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.selection.Since, "since", "", "report from a local date or `TIME` on, or the last 24h, 7d or so; all posts are still learned from")
	flags.StringVar(&f.selection.Until, "until", "", "report up to a local date or `TIME`, or up to the end of the posts with \"end\"")
	flags.StringSliceVar(&f.selection.IgnoreTags, "ignore-tag", nil, "drop the events that a `TAG` leads; may be repeated")
	flags.StringVar(&f.previous, "previous", "", "an earlier result's `JSON`: events keep their ids, and say whether they are new")
}

func (f *choiceFlags) register(cmd *cobra.Command) {
	f.registerPeriod(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.kinds, "kind", nil, "report only these `KINDS`: surge, lull, topic")
	flags.StringVar((*string)(&f.selection.Scope), "scope", "", "report only one `SCOPE`: local or citywide")
	flags.StringSliceVar(&f.novelties, "novelty", nil, "report only these `NOVELTIES`: "+strings.Join(event.NoveltyNames(), ", "))
	flags.StringVar(&f.selection.Sort, "sort", "rank", "the `ORDER` of events: "+strings.Join(throng.Orders(), ", "))
	complete(cmd, "kind", []string{"surge", "lull", "topic"})
	complete(cmd, "scope", []string{"local", "citywide"})
	complete(cmd, "novelty", event.NoveltyNames())
	complete(cmd, "sort", throng.Orders())
}

// asksForList reports whether the user has chosen an order or a novelty, which a table must not rearrange or fold away.
func (f *choiceFlags) asksForList() bool {
	return len(f.novelties) > 0 || cmp.Or(f.selection.Sort, "rank") != "rank"
}

func (f *choiceFlags) apply(options *throng.DetectOptions) (err error) {
	options.Selection = f.selection
	options.Selection.Novelties, err = event.ParseNovelties(f.novelties...)
	if err != nil {
		return usagef("--novelty: %w", err)
	}
	for _, kind := range f.kinds {
		options.Selection.Kinds = append(options.Selection.Kinds, event.Kind(kind))
	}
	if f.previous == "" {
		return nil
	}
	file, err := os.Open(f.previous)
	if err != nil {
		return fmt.Errorf("--previous: %w; leave it out on the first run", err)
	}
	defer file.Close()
	options.Previous, err = throng.ReadResult(file)
	if err != nil {
		return fmt.Errorf("--previous %s: %w", f.previous, err)
	}
	return nil
}
