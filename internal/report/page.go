package report

import (
	"errors"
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

func (p *Page) write(io.Writer, string) error {
	return errors.New("the web page is not built yet")
}
