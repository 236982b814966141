package main

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/report"
)

// addPictures gives a detection's page a tab for each published method that was
// chosen (all, if none was) and has something to show. The methods run with their
// defaults. One that refuses the data costs the page its tab and leaves a note.
func addPictures(ctx context.Context, page *report.Page, options throng.DetectOptions) error {
	methods, progress := options.Methods, options.Progress
	pictures := map[string]func(context.Context, *report.Page, throng.Progress) error{
		"entropy": addEntropy, "clusters": addClusters, "topics": addTopics, "moran": addMoran,
	}
	for _, method := range throng.Methods() {
		add := pictures[method]
		if add == nil || len(methods) > 0 && !slices.Contains(methods, method) {
			continue
		}
		debug.FreeOSMemory() // or this method's memory would come on top of the last one's
		if err := add(ctx, page, progress); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			page.Detection.Notes = append(page.Detection.Notes, fmt.Sprintf("The report has no %s tab: %v.", method, err))
		}
	}
	return nil
}

func addEntropy(ctx context.Context, page *report.Page, _ throng.Progress) error {
	result, err := throng.Entropy(ctx, page.Data, throng.DefaultEntropyOptions())
	if err == nil && anyScored(result.Days) {
		page.Entropy = result
	}
	return err
}

func addClusters(ctx context.Context, page *report.Page, progress throng.Progress) error {
	options := throng.DefaultClustersOptions()
	options.Progress = progress
	result, err := throng.Clusters(ctx, page.Data, options)
	if err == nil && anyScored(result.Days) {
		page.Clusters = result
	}
	return err
}

func addTopics(ctx context.Context, page *report.Page, progress throng.Progress) error {
	options := throng.DefaultTopicsOptions()
	shown := options.Model.Topics
	options.Model, options.Progress = throng.DefaultMoranOptions().Model, progress // moran takes them over, and measures more
	result, err := throng.Topics(ctx, page.Data, options)
	if err == nil && slices.ContainsFunc(result.Networks, func(n throng.TagNetwork) bool { return len(n.Topics) > 0 }) {
		for i, network := range result.Networks {
			result.Networks[i].Topics = network.Topics[:min(len(network.Topics), shown)]
		}
		page.Topics = result
	}
	return err
}

func addMoran(ctx context.Context, page *report.Page, progress throng.Progress) error {
	options := throng.DefaultMoranOptions()
	options.Fitted, options.Progress = page.Topics, progress
	result, err := throng.Moran(ctx, page.Data, options)
	if err == nil && anyScored(result.Days) {
		page.Moran = result
	}
	return err
}

func anyScored(days []throng.Day) bool {
	return slices.ContainsFunc(days, func(day throng.Day) bool { return day.Score != nil })
}
