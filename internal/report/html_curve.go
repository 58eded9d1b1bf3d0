package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/credence/credence/elicit"
	"github.com/credence/credence/internal/number"
	"github.com/credence/credence/internal/report/chart"
)

// ScaleAxis is a node's scale as the axis of a chart.
func ScaleAxis(n *elicit.Node) chart.Axis {
	axis := chart.Axis{Label: nodeTitle(n), Log: n.Scale != nil && n.Scale.Log}
	axis.Min, axis.Max = n.Scale.Ends()
	return axis
}

// CurvePoints cuts a scale into even steps, and returns the middle of each with the curve's share in it.
func CurvePoints(curve *elicit.Curve, scale *elicit.Scale) []chart.Point {
	const steps = 160
	points, below := make([]chart.Point, steps), 0.0
	for i := range points {
		within := curve.Within(scale.Outward(100 * float64(i+1) / steps))
		points[i], below = chart.Point{X: scale.Outward(100 * (float64(i) + 0.5) / steps), Y: max(within-below, 0)}, within
	}
	return points
}

// PeakOf returns the greatest height among points.
func PeakOf(points []chart.Point) float64 {
	return slices.MaxFunc(points, func(a, b chart.Point) int { return cmp.Compare(a.Y, b.Y) }).Y
}

// CardSummary describes a node's curve in the room under its bars.
func CardSummary(n *elicit.Node, s elicit.Summary) string {
	return fmt.Sprintf("80%%: %s to %s", number.Short(s.P10), n.Scale.Amount(s.P90))
}

// RangeSentence gives a curve's median and its 80% range.
func RangeSentence(scale *elicit.Scale, s elicit.Summary) string {
	return fmt.Sprintf("The median is %s, and 8 times in 10 it lies between %s and %s.", scale.Amount(s.P50), number.Short(s.P10), scale.Amount(s.P90))
}

// middleArea shades the part of a curve between its 10th and 90th percentile.
func middleArea(points []chart.Point, p10, p90 float64) chart.Series {
	return chart.Series{Name: "8 times in 10", Mark: chart.Area, Points: slices.DeleteFunc(slices.Clone(points), func(p chart.Point) bool { return p.X < p10 || p.X > p90 })}
}

func uprightGuide(name string, colour chart.Colour, x, height float64) chart.Series {
	return chart.Series{Name: name, Mark: chart.Guide, Colour: colour, Points: []chart.Point{{X: x}, {X: x, Y: height}}}
}
