package report

import (
	"fmt"
	"io"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/base/words"
)

// TopicsSeries names the CSV series of Topics.
func TopicsSeries() []string { return []string{"topics", "tags", "edges", "similarity", "css"} }

// Topics is the document of the topics. Its tables show the top ones, or all if top
// is 0. Its series "edges" needs the edges to have been kept.
func Topics(result *throng.TopicsResult, data *throng.Data, top int) Document {
	return Document{
		table: func(text *terminal) {
			for i, network := range result.Networks {
				if i > 0 {
					text.Linef("")
				}
				text.topics(network, top)
				text.similarity(network.Similarity, top)
			}
		},
		json: result,
		series: []tidyTable{
			networkSeries(result, "topics", topicRows, "topic", "label", "posts", "size"),
			networkSeries(result, "tags", tagRows, "id", "tag", "uses", "topic", "affinity"),
			networkSeries(result, "edges", edgeRows, "source", "target", "weight"),
			networkSeries(result, "similarity", similarityRows, "topic", "label", "vectors", "intra", "max_inter", "min_inter", "mean_inter"),
			networkSeries(result, "css", cssRows, "topic", "other_topic", "css"),
		},
		page: &webPage{Data: data, Topics: result},
	}
}

// WritePostTopics writes CSV with a row for each post and topic. It tells of single posts.
func WritePostTopics(w io.Writer, result *throng.TopicsResult) error {
	rows := func(n throng.TagNetwork, row func(...any)) {
		for p := range n.PostTopics() {
			for _, topic := range p.Topics {
				row(n.Region, p.Time, p.Point.Lat, p.Point.Lon, p.Count, topic)
			}
		}
	}
	return writeCSV(w, []tidyTable{networkSeries(result, "posts", rows, "time", "lat", "lon", "count", "topic")}, "")
}

func (t *terminal) topics(n throng.TagNetwork, top int) {
	if len(n.Topics) == 0 {
		t.Linef("%s: no topics in %s", n.Region, words.Plural(n.Posts, "post"))
		return
	}
	t.Linef("%s: %s and %s from %s of %s", n.Region, words.Plural(n.Tags, "tag"), words.Plural(n.Edges, "edge"), words.Count(n.TaggedPosts), words.Plural(n.Posts, "post"))
	t.Linef("Communities: %s, with modularity %.3f. The largest:", words.Count(n.Communities), n.Modularity)
	t.Linef("")
	rows := make([][]string, len(n.Topics))
	for i, topic := range n.Topics {
		var names []string
		for _, tag := range topic.Tags {
			names = append(names, tag.Name)
		}
		rows[i] = []string{words.Count(topic.Number), topic.Label, words.Count(topic.Posts), words.Count(topic.Size), words.Hashtags(names)}
	}
	t.Table([]tableColumn{
		{Title: "TOPIC", Right: true},
		{Title: "LABEL", Max: 42},
		{Title: "POSTS", Right: true},
		{Title: "TAGS", Right: true},
		{Title: "MOST USED", Max: 52},
	}, leading(rows, top))
}

func (t *terminal) similarity(s *throng.Similarity, top int) {
	if s == nil {
		return
	}
	t.Linef("")
	t.Linef("Community semantic similarity (CSS), from %s for %s in %s:",
		words.Plural(s.Vocabulary, "vector"), words.Plural(s.Words, "word"), words.Plural(s.Epochs, "epoch"))
	if len(s.Topics) == 0 {
		t.Linef("No topic has two tags that are used often enough to have vectors%s.", t.hint("; try %s", "min-count", "1"))
		return
	}
	t.Linef("")
	var rows [][]string
	for _, r := range s.Topics {
		rows = append(rows, []string{words.Count(r.Topic), r.Label, words.Count(r.Vectors), css(&r.Intra), css(r.MaxInter), css(r.MinInter), css(r.MeanInter)})
	}
	rows = append(leading(rows, top), []string{"", "mean of " + words.Plural(len(s.Topics), "topic"), "", css(s.MeanIntra), "", "", css(s.MeanInter)})
	t.Table([]tableColumn{
		{Title: "TOPIC", Right: true},
		{Title: "LABEL", Max: 42},
		{Title: "VECTORS", Right: true},
		{Title: "INTRA", Right: true},
		{Title: "MAX INTER", Right: true},
		{Title: "MIN INTER", Right: true},
		{Title: "MEAN INTER", Right: true},
	}, rows)
}

func css(value *float64) string {
	if value == nil {
		return ""
	}
	return fmt.Sprintf("%.2f", *value)
}

// networkSeries joins the rows of every region. Each row starts with its region.
func networkSeries(result *throng.TopicsResult, name string, rows func(throng.TagNetwork, func(...any)), columns ...string) tidyTable {
	return tidyTable{Name: name, Columns: append([]string{"region"}, columns...), Rows: func(row func(...any)) {
		for _, network := range result.Networks {
			rows(network, row)
		}
	}}
}

func topicRows(n throng.TagNetwork, row func(...any)) {
	for _, topic := range n.Topics {
		row(n.Region, topic.Number, topic.Label, topic.Posts, topic.Size)
	}
}

func tagRows(n throng.TagNetwork, row func(...any)) {
	for node := range n.Nodes() {
		row(n.Region, node.ID, node.Name, node.Uses, node.Topic, node.Affinity)
	}
}

func edgeRows(n throng.TagNetwork, row func(...any)) {
	for edge := range n.Links() {
		row(n.Region, edge.Source, edge.Target, edge.Weight)
	}
}

func similarityRows(n throng.TagNetwork, row func(...any)) {
	if n.Similarity == nil {
		return
	}
	for _, r := range n.Similarity.Topics {
		row(n.Region, r.Topic, r.Label, r.Vectors, r.Intra, r.MaxInter, r.MinInter, r.MeanInter)
	}
}

func cssRows(n throng.TagNetwork, row func(...any)) {
	if n.Similarity == nil {
		return
	}
	for _, r := range n.Similarity.Topics {
		for i, other := range n.Similarity.Topics {
			row(n.Region, r.Topic, other.Topic, r.CSS[i])
		}
	}
}
