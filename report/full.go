package report

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/throng/throng"
)

// Full detects, and returns the document whose page has every tab: it also measures the places, and
// runs each published method among the options' with its defaults. That takes about twice as long as Detect.
func Full(ctx context.Context, data *throng.Data, options throng.DetectOptions, top int) (*throng.Result, Document, error) {
	options.Totals = true
	places, err := throng.Places(ctx, data, throng.PlacesOptions{DetectOptions: options, Profiles: ProfilesFor(data), Spreads: MaxSpreads})
	if err != nil {
		return nil, Document{}, err
	}
	document := Detection(&places.Result, data, top)
	document.page.Places = places
	return &places.Result, document, addMethods(ctx, document.page, options)
}

// addMethods gives a detection's page a tab for each published method that was
// chosen (all, if none was) and has something to show. The methods run with their
// defaults. One that refuses the data costs the page its tab and leaves a note.
func addMethods(ctx context.Context, p *webPage, options throng.DetectOptions) error {
	methods, progress := options.Methods, options.Progress
	pictures := map[string]func(context.Context, *webPage, throng.Progress) error{
		"entropy": addEntropy, "clusters": addClusters, "topics": addTopics, "moran": addMoran,
	}
	for _, method := range throng.Methods() {
		add := pictures[method]
		if add == nil || len(methods) > 0 && !slices.Contains(methods, method) {
			continue
		}
		debug.FreeOSMemory() // or this method's memory would come on top of the last one's
		if err := add(ctx, p, progress); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			p.Detection.Notes = append(p.Detection.Notes, fmt.Sprintf("The report has no %s tab: %v.", method, err))
		}
	}
	return nil
}

func addEntropy(ctx context.Context, p *webPage, _ throng.Progress) error {
	result, err := throng.Entropy(ctx, p.Data, throng.DefaultEntropyOptions())
	if err == nil && anyScored(result.Days) {
		p.Entropy = result
	}
	return err
}

func addClusters(ctx context.Context, p *webPage, progress throng.Progress) error {
	options := throng.DefaultClustersOptions()
	options.Progress = progress
	result, err := throng.Clusters(ctx, p.Data, options)
	if err == nil && anyScored(result.Days) {
		p.Clusters = result
	}
	return err
}

func addTopics(ctx context.Context, p *webPage, progress throng.Progress) error {
	options := throng.DefaultTopicsOptions()
	shown := options.Model.Topics
	options.Model, options.Progress = throng.DefaultMoranOptions().Model, progress // moran takes them over, and measures more
	result, err := throng.Topics(ctx, p.Data, options)
	if err == nil && slices.ContainsFunc(result.Networks, func(n throng.TagNetwork) bool { return len(n.Topics) > 0 }) {
		for i, network := range result.Networks {
			result.Networks[i].Topics = network.Topics[:min(len(network.Topics), shown)]
		}
		p.Topics = result
	}
	return err
}

func addMoran(ctx context.Context, p *webPage, progress throng.Progress) error {
	options := throng.DefaultMoranOptions()
	options.Fitted, options.Progress = p.Topics, progress
	result, err := throng.Moran(ctx, p.Data, options)
	if err == nil && anyScored(result.Days) {
		p.Moran = result
	}
	return err
}

func anyScored(days []throng.Day) bool {
	return slices.ContainsFunc(days, func(day throng.Day) bool { return day.Score != nil })
}
