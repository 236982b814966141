package report

import (
	"encoding/json"
	"io"

	"github.com/throng/throng"
)

// Page is what a web page shows. Each part that is set becomes a tab.
type Page struct {
	// Data gives the map its backdrop. Only counts of cells with enough people behind them are embedded.
	Data *throng.Data

	Detection                                    *throng.Result
	Entropy, Clusters, Topics, Moran, Evaluation any
}

// pageReport is the Report of web/src/model.ts.
type pageReport struct {
	*throng.Result
	Backdrops map[string]Backdrop `json:"backdrops"`
}

func (p *Page) write(w io.Writer, basemap string) error {
	report := pageReport{Result: p.Detection, Backdrops: map[string]Backdrop{}}
	if p.Data != nil {
		for _, region := range p.Data.Regions {
			report.Backdrops[region.Name] = newBackdrop(region, len(p.Data.Regions))
		}
	}
	encoded, err := json.Marshal(report)
	if err != nil {
		return err
	}
	return writeHTML(w, encoded, basemap)
}
