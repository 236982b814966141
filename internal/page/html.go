// Package page is the web page, without what it shows: the built TypeScript in web/, and a region's backdrop.
package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // the built page
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/throng/throng/internal/locale/place"
)

// The page is built from web/src by `npm run build`.
var (
	//go:embed web/dist/page.js
	pageScript string
	//go:embed web/dist/page.css
	pageStyle string
	//go:embed web/dist/maplibre.js
	mapScript string
	//go:embed web/dist/maplibre-worker.js
	mapWorker string
	//go:embed web/dist/licences.txt
	pageLicences string
)

// pageConfig is all that the page's script is told.
type pageConfig struct {
	Basemap string `json:"basemap,omitempty"`
	Credit  string `json:"credit"`
	// Report is nil on the server's page, which fetches its own.
	Report json.RawMessage `json:"report,omitempty"`
}

const pageLayout = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="%s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="strict-origin">
<title>Throng</title>
<link rel="icon" href="data:,">
<style>%s</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="config">%s</script>
<script type="text/plain" id="map-worker">%s</script>
<script>%s</script>
<script>%s</script>
<pre id="licences" hidden>%s</pre>
</body>
</html>
`

// Write writes the page around the JSON of a report.
func Write(w io.Writer, report json.RawMessage, basemap string) error {
	// Marshal escapes <, so no text can close the element that holds it.
	config, err := json.Marshal(pageConfig{Basemap: basemap, Credit: place.Credit, Report: report})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, pageLayout,
		contentPolicy(), pageStyle, config, mapWorker, mapScript, pageScript, html.EscapeString(pageLicences))
	return err
}

// contentPolicy lets no script run but the page's own. It leaves connections
// open, because a map style may name any host for its tiles.
func contentPolicy() string {
	hash := func(script string) string {
		sum := sha256.Sum256([]byte(script))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'; font-src data:; " +
		"img-src data: blob: http: https:; connect-src blob: http: https:; worker-src blob: data:; " +
		"script-src " + hash(mapScript) + " " + hash(pageScript)
}

// Live serves the page of a server, to be mounted beside its /v1. The page
// holds no data: it asks its reader for a token and fetches what it shows.
func Live(basemap string) http.Handler {
	build := sync.OnceValues(func() ([]byte, string) {
		var page bytes.Buffer
		_ = Write(&page, nil, basemap) // strings always marshal, and a buffer takes all
		return page.Bytes(), fmt.Sprintf(`"%x"`, sha256.Sum256(page.Bytes()))
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, tag := build()
		w.Header().Set("ETag", tag)
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'self'")
		http.ServeContent(w, r, "index.html", time.Time{}, bytes.NewReader(page))
	})
}
