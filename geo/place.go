package geo

// Place is a circle with a name.
type Place struct {
	Name    string  `json:"name"`
	Centre  Point   `json:"centre"`
	RadiusM float64 `json:"radius_m"`
}

// Circle returns the place's area.
func (p Place) Circle() Circle { return Circle{Centre: p.Centre, RadiusM: p.RadiusM} }
