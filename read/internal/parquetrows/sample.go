package parquetrows

import (
	"cmp"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/valyala/fastjson"

	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/table"
)

const sampleRows = 200

// listWrappers are the names between a list and its values, as in tags.list.element.
var listWrappers = strings.Fields("list element item array bag array_element")

func sampleOf(file *parquet.File, groups []rowGroup) (s columns.Sample, leaves []parquet.LeafColumn) {
	for _, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		if leaf.MaxRepetitionLevel > 0 && len(path) > 1 {
			path = slices.DeleteFunc(slices.Clone(path), func(part string) bool { return slices.Contains(listWrappers, part) })
		}
		if leaf.Node.Type().Kind() == parquet.Int96 { // Spark writes it in UTC, and others in local time
			s.UsuallyUTC = append(s.UsuallyUTC, len(leaves))
		}
		s.Names, leaves = append(s.Names, strings.Join(path, ".")), append(leaves, leaf)
	}
	samples := map[int][][]byte{}
	s.Values = func(column int) [][]byte {
		if _, done := samples[column]; !done && len(groups) > 0 {
			samples[column] = firstValues(groups[0], leaves[column])
		}
		return samples[column]
	}
	metadata, _ := file.Lookup("geo")
	described, _ := fastjson.Parse(metadata) // nil, which has no members, if there is none
	geometry := string(described.GetStringBytes("primary_column"))
	s.CRS = crsName(described.Get("columns", geometry, "crs"))
	for column, leaf := range leaves {
		if logical := leaf.Node.Type().LogicalType(); logical != nil && geometry == "" {
			switch native := logical.Value.(type) {
			case *format.GeometryType:
				geometry, s.CRS = s.Names[column], nativeCRS(file, native.CRS)
			case *format.GeographyType:
				geometry, s.CRS = s.Names[column], nativeCRS(file, native.CRS)
			}
		}
	}
	s.Preset = map[columns.Field]int{}
	for to, suffix := range map[columns.Field]string{columns.Point: "", columns.Lat: ".y", columns.Lon: ".x"} {
		if column := slices.Index(s.Names, geometry+suffix); column >= 0 && geometry != "" {
			s.Preset[to] = column
		}
	}
	return s, leaves
}

func firstValues(group rowGroup, leaf parquet.LeafColumn) (values [][]byte) {
	var b table.Batch
	cursor := newCursor(group, leaf)
	defer cursor.close()
	cells := make([]table.Span, min(group.NumRows(), sampleRows))
	_ = cursor.texts(&b, cells, 1) // the reading proper reports any damage
	for _, cell := range cells {
		values = append(values, b.Text(cell))
	}
	return values
}

// crsName returns the code of a coordinate system in PROJJSON or, if it has none, its name.
func crsName(crs *fastjson.Value) string {
	if code := crs.Get("id", "code"); code != nil {
		return string(crs.GetStringBytes("id", "authority")) + ":" + strings.Trim(code.String(), `"`)
	}
	return cmp.Or(string(crs.GetStringBytes("name")), string(crs.GetStringBytes()))
}

// nativeCRS reads the coordinate system of Parquet's own GEOMETRY and GEOGRAPHY.
func nativeCRS(file *parquet.File, crs string) string {
	if key, ok := strings.CutPrefix(crs, "projjson:"); ok {
		crs, _ = file.Lookup(key)
	}
	if described, err := fastjson.Parse(crs); err == nil {
		return crsName(described)
	}
	return strings.Replace(crs, "srid:", "EPSG:", 1)
}
