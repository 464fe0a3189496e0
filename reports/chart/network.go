package chart

import (
	"fmt"
	"math"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

// Network is a graph in two columns, hubs on the left and nodes on the right.
// Unlike a force layout, it leaves room for every name, even on a phone.
type Network struct {
	Hubs, Nodes []Node
	Links       []Link
	Legend      []Key
}

// Node is one labelled mark.
type Node struct {
	Label string
	Color Color
	// Picked makes it stand out.
	Picked bool
	// Row is its row in the chart's table; negative if it has none.
	Row int
}

// Link joins a hub to a node, by their indexes. It takes the hub's colour.
type Link struct {
	Hub, Node int
	// Weight is positive.
	Weight int
}

// The columns, as percentages of the width, and the height of a row in pixels.
const (
	hubColumn  = 26
	nodeColumn = 54
	rowHeight  = 22
)

// placed is a node as ECharts takes it. opts.GraphNode has no label, and no value but a number.
type placed struct {
	Value     point          `json:"value"`
	Symbol    string         `json:"symbol,omitempty"`
	Size      int            `json:"symbolSize"`
	ItemStyle opts.ItemStyle `json:"itemStyle"`
	Label     opts.Label     `json:"label"`
	Name      string         `json:"name"`
	ID        string         `json:"id"`
}

// Draw draws the network, with each column spread over the whole height.
func (n Network) Draw() Drawing {
	height := rowHeight * max(len(n.Nodes), 2*len(n.Hubs), 4)
	y := func(index, count int) float64 {
		return math.Round(float64(height) * (float64(index) + 0.5) / float64(count))
	}
	still := newCanvas(height)

	heaviest := 1
	for _, link := range n.Links {
		heaviest = max(heaviest, link.Weight)
	}
	var links []opts.GraphLink
	for _, link := range n.Links {
		color, width, opacity := n.Hubs[link.Hub].Color, 1+4*math.Sqrt(float64(link.Weight)/float64(heaviest)), 0.25
		if n.Nodes[link.Node].Picked {
			opacity = 0.6
		}
		fmt.Fprintf(still, `<line class="link %s" x1="%d%%" y1="%.0f" x2="%d%%" y2="%.0f" stroke-width="%.1f" opacity="%g"/>`,
			color, hubColumn, y(link.Hub, len(n.Hubs)), nodeColumn, y(link.Node, len(n.Nodes)), width, opacity)
		links = append(links, opts.GraphLink{
			Source: link.Hub, Target: len(n.Hubs) + link.Node,
			LineStyle: &opts.LineStyle{Color: color.variable(), Width: float32(width), Opacity: opts.Float(float32(opacity))},
		})
	}

	var nodes []placed
	place := func(node Node, x, y float64, size int, side string) {
		shape, class, label := Dot, side, opts.Label{Show: opts.Bool(true), Position: side, Color: Muted.variable()}
		if node.Picked {
			class, label.Color, label.FontWeight = side+" picked", Ink.variable(), "bold"
		}
		if node.Picked && side == "right" {
			shape, size = Diamond, 12
		}
		still.mark(shape, node.Color, x, y, size)
		still.text(class, x, y, node.Label)
		nodes = append(nodes, placed{
			Value: point{x, y, node.Row}, Symbol: shape.symbol(), Size: size, ItemStyle: opts.ItemStyle{Color: node.Color.variable()},
			Label: label, Name: node.Label, ID: fmt.Sprint(len(nodes)),
		})
	}
	for i, hub := range n.Hubs {
		place(hub, hubColumn, y(i, len(n.Hubs)), 14, "left")
	}
	for i, node := range n.Nodes {
		place(node, nodeColumn, y(i, len(n.Nodes)), 8, "right")
	}

	live := plot(edge, 0, 0, "item")
	live.SetGlobalOptions(
		charts.WithXAxisOpts(opts.XAxis{Type: "value", Show: opts.Bool(false), Min: 0, Max: 100}),
		charts.WithYAxisOpts(opts.YAxis{Type: "value", Show: opts.Bool(false), Min: 0, Max: height, Inverse: opts.Bool(true)}),
	)
	live.MultiSeries = charts.MultiSeries{{Type: "graph", CoordSystem: "cartesian2d", Data: nodes, Links: links}}
	return Drawing{Kind: "network", SVG: still.finish(), Options: live.JSON(), Legend: n.Legend}
}
