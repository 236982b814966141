package collect

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// incident is a row of the ArcGIS stand-in. It is shown from one time until another, either of which may be zero.
type incident struct {
	at, shown, dropped time.Time
	lat, lon           float64
	kind, address      string
}

// mapServer serves a layer. Like Houston's, its object ids come from the latitude.
type mapServer struct {
	*standIn
	incidents []incident
	// description is added to what the layer says of itself.
	description map[string]any
	// stored is the zone in which it takes the times of a query.
	stored *time.Location
	limit  int
	// thinned drops rows from a page after it has been cut, as a server does with those that a client may not see.
	thinned func(incident) bool
}

const layerAddress = "/arcgis/rest/services/Calls/MapServer/0"

func newMapServer(t *testing.T, now time.Time) *mapServer {
	t.Helper()
	m := &mapServer{stored: time.UTC, limit: 7, description: map[string]any{"advancedQueryCapabilities": map[string]bool{"supportsPagination": true}}}
	m.standIn = newStandIn(t, now, m.serve)
	return m
}

var sqlSpan = regexp.MustCompile(`^(?:CALL_TIME >= TIMESTAMP '(.+?)' AND CALL_TIME < TIMESTAMP '(.+?)' AND \(1=1\)|1=1)$`)

func (m *mapServer) serve(w http.ResponseWriter, r *http.Request) {
	q, out := r.URL.Query(), json.NewEncoder(w)
	span := sqlSpan.FindStringSubmatch(q.Get("where"))
	switch {
	case r.URL.Path == layerAddress && q.Get("f") == "json":
		_ = out.Encode(m.describe())
	case r.URL.Path != layerAddress+"/query" || span == nil || q.Has("resultOffset") && m.description["advancedQueryCapabilities"] == nil:
		fmt.Fprint(w, `{"error": {"code": 400, "message": "Unable to complete operation.", "details": ["Invalid query"]}}`)
	case q.Get("returnCountOnly") == "true":
		_ = out.Encode(map[string]int{"count": len(m.showing(span, ""))})
	case q.Get("returnIdsOnly") == "true":
		var ids []int
		for _, row := range m.showing(span, "") {
			ids = append(ids, row.objectID())
		}
		_ = out.Encode(map[string]any{"objectIdFieldName": "UID", "objectIds": ids})
	default:
		rows := m.showing(span, q.Get("objectIds"))
		offset, _ := strconv.Atoi(q.Get("resultOffset"))
		features := []any{}
		for _, row := range rows[min(offset, len(rows)):min(offset+m.limit, len(rows))] {
			if q.Get("outSR") == "4326" && (m.thinned == nil || !m.thinned(row)) {
				features = append(features, row.feature(q.Get("outFields")))
			}
		}
		_ = out.Encode(map[string]any{"features": features, "exceededTransferLimit": offset+m.limit < len(rows)})
	}
}

func (m *mapServer) describe() map[string]any {
	field := func(name, kind string) map[string]any {
		return map[string]any{"name": name, "type": "esriFieldType" + kind}
	}
	kind := field("CallType", "String")
	kind["domain"] = map[string]any{"codedValues": []any{map[string]any{"code": "F1", "name": "House Fire"}}}
	description := map[string]any{
		"geometryType": "esriGeometryPoint", "maxRecordCount": m.limit, "dateFieldsTimeReference": nil,
		"fields": []any{field("UID", "OID"), field("last_edited_date", "Date"), field("CALL_TIME", "Date"), kind, field("Address", "String")},
	}
	maps.Copy(description, m.description)
	return description
}

func (m *mapServer) showing(span []string, ids string) (rows []incident) {
	from, _ := time.ParseInLocation(time.DateTime, span[1], m.stored)
	to, _ := time.ParseInLocation(time.DateTime, cmp.Or(span[2], "2100-01-01 00:00:00"), m.stored)
	for _, row := range m.incidents {
		shown := !row.shown.After(m.time) && (row.dropped.IsZero() || row.dropped.After(m.time))
		if shown && !row.at.Before(from) && row.at.Before(to) && (ids == "" || slices.Contains(strings.Split(ids, ","), strconv.Itoa(row.objectID()))) {
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, func(a, b incident) int { return a.at.Compare(b.at) })
	return rows
}

func (i incident) objectID() int { return int(i.lat * 1e6) }

func (i incident) feature(fields string) map[string]any {
	attributes := map[string]any{"UID": i.objectID(), "CALL_TIME": i.at.UnixMilli(), "CallType": i.kind, "Address": i.address}
	maps.DeleteFunc(attributes, func(name string, _ any) bool { return !slices.Contains(strings.Split(fields, ","), name) })
	if i.lat == 0 {
		return map[string]any{"attributes": attributes, "geometry": map[string]string{"x": "NaN", "y": "NaN"}}
	}
	return map[string]any{"attributes": attributes, "geometry": map[string]float64{"x": i.lon, "y": i.lat}}
}

// add makes calls in Houston at even steps, each shown for some time or, if that is 0, for ever.
func (m *mapServer) add(from time.Time, count int, step, life time.Duration) {
	for i := range count {
		at := from.Add(time.Duration(i) * step)
		row := incident{at: at, shown: at, lat: 29.7 + float64(len(m.incidents)%1000)/1e4, lon: -95.4, kind: "F1", address: fmt.Sprint(len(m.incidents), " Main St")}
		if life > 0 {
			row.dropped = at.Add(life)
		}
		m.incidents = append(m.incidents, row)
	}
}

func (m *mapServer) trial(t *testing.T, o ArcGISOptions) *trial {
	t.Helper()
	o.URL = m.URL + layerAddress + "/query?outFields=*&f=geojson"
	source, err := NewArcGIS(o)
	if err != nil {
		t.Fatal(err)
	}
	return newTrial(t, m.standIn, source, source.caller)
}

func TestALayersHistoryIsCollectedWhateverItsServer(t *testing.T) {
	chicago, _ := time.LoadLocation("America/Chicago")
	for name, change := range map[string]func(*mapServer){
		"pages":    func(*mapServer) {},
		"no pages": func(m *mapServer) { m.description = nil },
		"stored in local time": func(m *mapServer) {
			m.stored, m.description["dateFieldsTimeReference"] = chicago, map[string]any{"timeZone": "Central Standard Time", "respectsDaylightSaving": true}
		},
		"stored in standard time": func(m *mapServer) {
			m.stored, m.description["dateFieldsTimeReference"] = time.FixedZone("", 9*3600+1800), map[string]any{"timeZoneIANA": "Australia/Adelaide"}
		},
		"faults": func(m *mapServer) {
			m.faults = map[int]http.HandlerFunc{
				2: answer(200, `{"error": {"code": 500, "message": "Error performing query operation"}}`), 6: hangUp,
				8: answer(200, `{"status": "error", "messages": ["Could not access any server machines."]}`), 9: answer(200, "<html>"),
				20: answer(200, `{"error": {"code": 400, "message": "Unable to complete operation."}}`),
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMapServer(t, noon)
			change(m)
			m.add(noon.Add(-30*24*time.Hour), 30*24, time.Hour, 0)
			m.add(noon.Add(-time.Minute), 20, 0, 0) // more in one second than a page holds
			tr := m.trial(t, ArcGISOptions{})
			tr.From = noon.Add(-defaultHistory)
			posts := tr.want(28*24 + 20)
			if p := posts[0]; p.Time != "2025-02-10T06:00:00-06:00" || !slices.Equal(p.Tags, []string{"house_fire"}) || p.Source != "Calls/0" || p.Undercounted {
				t.Errorf("the first post is %+v", p)
			}
			m.time = noon.Add(50 * time.Hour)
			m.add(noon.Add(-10*24*time.Hour), 1, 0, 0) // published late
			m.add(noon, 5, time.Hour, 0)
			tr.want(28*24 + 26)
			if gaps := tr.polls[1].Gaps; len(gaps) > 0 {
				t.Errorf("a pause lost nothing, but gave %v", gaps)
			}
		})
	}
}

func TestShortAndEmptyPagesAreNoEnd(t *testing.T) {
	m := newMapServer(t, noon)
	m.add(noon.Add(-40*time.Minute), 40, time.Minute, time.Hour)
	m.thinned = func(row incident) bool { return row.at.Minute() >= 25 && row.at.Minute() < 45 }
	m.trial(t, ArcGISOptions{}).want(20)
}

func TestALatePollOfActiveIncidentsMarksWhatItSaw(t *testing.T) {
	m := newMapServer(t, noon)
	m.add(noon.Add(-time.Hour), 400, time.Minute, 20*time.Minute)
	for i := range m.incidents {
		if i%10 == 0 {
			m.incidents[i].dropped = noon.Add(100 * time.Hour)
		}
	}
	tr := m.trial(t, ArcGISOptions{})
	for _, minute := range []int{0, 10, 20, 30, 40, 60, 150} {
		m.time = noon.Add(time.Duration(minute) * time.Minute)
		if err := tr.run(); err != nil {
			t.Fatal(err)
		}
	}
	// One in ten stays. The others are seen if they are of the 20 minutes before a poll.
	var marked []string
	for _, p := range tr.want(5 + 80 + 7 + 20) {
		if p.Undercounted {
			marked = append(marked, p.Time[11:16])
		}
	}
	const first, late = "06:00 06:10 06:20 06:30 06:40 06:41 06:42 06:43 06:44", "08:10 08:20 08:30 08:40 08:50 09:00 09:10 09:11 09:12 09:13 09:14 09:15 09:16 09:17 09:18 09:19"
	if got := strings.Join(marked, " "); got != first+" "+late {
		t.Errorf("marked %s", got)
	}
	if gaps := tr.polls[6].Gaps; len(tr.polls[5].Gaps) > 0 || len(gaps) != 1 || !gaps[0].Start.Equal(noon.Add(time.Hour)) || !tr.polls[6].Through.Equal(m.time) {
		t.Errorf("the polls are %+v", tr.polls[5:])
	}
}

func TestARowThatIsEditedOrStaysForDaysIsTakenOnce(t *testing.T) {
	for _, id := range [][]string{nil, {"call_time", "ADDRESS"}} {
		m := newMapServer(t, noon)
		m.add(noon.Add(-time.Hour), 3, 0, 0)
		m.incidents[1].lat, m.incidents[2].lat = m.incidents[0].lat, 0 // two calls from one spot, and one from none
		tr := m.trial(t, ArcGISOptions{ID: id})
		for day := range 4 {
			m.time, m.incidents[0].kind = noon.AddDate(0, 0, day), fmt.Sprint("version ", day)
			if id != nil {
				m.incidents[0].lon += 0.01
			}
			tr.want(2)
			if skipped := tr.polls[day].Skipped[faultNoPlace]; skipped != 1-min(day, 1) {
				t.Errorf("day %d skipped %d", day, skipped)
			}
		}
	}
}

func TestLocalTimesInPlaceOfUTC(t *testing.T) {
	for _, local := range []bool{false, true} {
		m := newMapServer(t, noon)
		m.add(noon.Add(-5*time.Hour-10*time.Minute), 1, 0, 0)
		tr := m.trial(t, ArcGISOptions{LocalTimes: local})
		right, doubted := tr.want(1)[0].Time == "2025-03-10T06:50:00-05:00", strings.Contains(fmt.Sprint(tr.polls[0].Notes), "--local-times")
		if right != local || doubted == local {
			t.Errorf("with local times %v, right: %v, doubted: %v", local, right, doubted)
		}
	}
}

func TestWhatALayerCannotGiveIsNamed(t *testing.T) {
	for want, change := range map[string]func(*mapServer, *ArcGISOptions){
		`no field "When"; it has UID`:  func(_ *mapServer, o *ArcGISOptions) { o.Time = "When" },
		"fields of dates are last_edi": func(_ *mapServer, o *ArcGISOptions) { o.Time = "Address" },
		"Invalid query":                func(_ *mapServer, o *ArcGISOptions) { o.Filter = "nonsense" },
		"must be of points":            func(m *mapServer, _ *ArcGISOptions) { m.description["geometryType"] = "esriGeometryPolygon" },
		"does not tell its time zone":  func(*mapServer, *ArcGISOptions) {},
		"error 498: Invalid token [key]": func(m *mapServer, o *ArcGISOptions) {
			o.Token, m.faults[1] = testKey, answer(200, `{"error": {"code": 498, "message": "Invalid token `+testKey+`"}}`)
		},
	} {
		m, o := newMapServer(t, noon), ArcGISOptions{}
		change(m, &o)
		if err := m.trial(t, o).run(); err == nil || !strings.Contains(err.Error(), want) || len(m.requests) > 4 {
			t.Errorf("got %v after %d requests, want %q", err, len(m.requests), want)
		}
	}
}

func TestABusyServerDoesNotStopAResumedCollection(t *testing.T) {
	m := newMapServer(t, noon)
	m.add(noon, 2, time.Minute, time.Hour)
	first := m.trial(t, ArcGISOptions{})
	first.want(1)
	second := m.trial(t, ArcGISOptions{})
	second.path, m.time = first.path, noon.Add(time.Minute)
	m.faults[len(m.requests)+2] = answer(200, `{"error": {"code": 400, "message": "Unable to complete operation."}}`)
	second.want(2)
}

func FuzzFeatures(f *testing.F) {
	f.Add(`{"attributes": {"at": 1741608000000, "kind": 3}, "geometry": {"x": -95.4, "y": "29.7"}}`)
	a := &ArcGIS{layer: &layer{time: "at", id: []string{"kind"}, DatesInUnknownTimezone: true}}
	f.Fuzz(func(t *testing.T, feature string) {
		if item := a.items([]json.RawMessage{[]byte(feature)}, time.UTC)[0]; item.ID == "" || item.Fault == "" && item.At.Year() < 1970 {
			t.Errorf("read %+v", item)
		}
	})
}
