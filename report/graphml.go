package report

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/throng/throng"
)

const graphMLHead = xml.Header + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="region" for="node" attr.name="region" attr.type="string"/>
<key id="topic" for="node" attr.name="topic" attr.type="int"/>
<key id="uses" for="node" attr.name="uses" attr.type="long"/>
<key id="weight" for="edge" attr.name="weight" attr.type="double"/>
<graph edgedefault="undirected">
`

// WriteGraphML writes the hashtag networks as one graph, for Gephi and the like.
// The result must have kept its edges.
func WriteGraphML(w io.Writer, result *throng.TopicsResult) error {
	out := bufio.NewWriterSize(w, 1<<16) // keeps its first failure for Flush
	fmt.Fprint(out, graphMLHead)
	first := 0 // each region's ids follow those of the one before
	for _, network := range result.Networks {
		region := xmlText(network.Region)
		for node := range network.Nodes() {
			fmt.Fprintf(out, `<node id="n%d"><data key="label">%s</data><data key="region">%s</data>`+
				`<data key="topic">%d</data><data key="uses">%d</data></node>`+"\n",
				first+node.ID, xmlText(node.Name), region, node.Topic, node.Uses)
		}
		for edge := range network.Links() {
			fmt.Fprintf(out, `<edge source="n%d" target="n%d"><data key="weight">%d</data></edge>`+"\n",
				first+edge.Source, first+edge.Target, edge.Weight)
		}
		first += network.Tags
	}
	fmt.Fprint(out, "</graph>\n</graphml>\n")
	return out.Flush()
}

func xmlText(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder cannot fail
	return escaped.String()
}
