package report

import (
	"io"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/brief"
)

// BriefFormats returns the forms of a brief, the default first.
func BriefFormats() []Format { return []Format{FormatText, FormatMarkdown, FormatHTML, FormatJSON} }

// BriefOptions word a brief.
type BriefOptions struct {
	// Unit is what to call the things that are counted, such as "pickups". By default they are posts, people or incidents.
	Unit string
	// Title heads each page, in place of its region's name.
	Title string
}

// Brief is the document of one page on each region. Its JSON has the figures, and the sentences as "briefs".
func Brief(result *throng.BriefResult, options BriefOptions) Document {
	written := brief.New(result, options.Unit, options.Title)
	return Document{json: written, prose: map[Format]func(io.Writer) error{
		FormatTable: written.WriteText, FormatText: written.WriteText, FormatMarkdown: written.WriteMarkdown, FormatHTML: written.WriteHTML,
	}}
}
