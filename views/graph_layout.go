package views

import (
	"cmp"
	"math"
	"slices"
)

// The sizes of a graph's parts, in pixels.
const (
	nodeWidth, nodeHeight = 184, 46
	rowGap                = 12
	// Columns stand further apart where the lines between them are steep.
	leastGap, mostGap = 40, 140
	graphMargin       = 8
	// longestLane is the most columns for which room is kept for a line. A longer one passes behind the nodes.
	longestLane = 12
)

// slot is a place in a column: a node, or a lane by which one node's lines pass through.
type slot struct {
	column       int
	x, y, height float64
	left, right  []*slot
}

// layout puts each node one column right of all that it reads, and as near to their height as there is room.
type layout struct {
	columns [][]*slot
	nodes   []*slot
	// routes holds the slots that each edge passes, with both of its ends.
	routes        [][]*slot
	width, height float64
}

type graphEdge struct {
	from, to int
	tone     string
}

func layOut(count int, edges []graphEdge) (l layout) {
	for _, column := range columnsOf(count, edges) {
		l.nodes = append(l.nodes, l.add(column, nodeHeight))
	}
	type lane struct{ from, column int }
	lanes := map[lane]*slot{}
	for _, edge := range edges {
		from, to := l.nodes[edge.from], l.nodes[edge.to]
		route := []*slot{from}
		for column := from.column + 1; column < to.column && to.column-from.column <= longestLane; column++ {
			key := lane{edge.from, column}
			if lanes[key] == nil {
				lanes[key] = l.add(column, 0)
				join(route[len(route)-1], lanes[key])
			}
			route = append(route, lanes[key])
		}
		join(route[len(route)-1], to)
		l.routes = append(l.routes, append(route, to))
	}
	l.settle()
	l.spread()
	return l
}

func join(left, right *slot) {
	left.right, right.left = append(left.right, right), append(right.left, left)
}

func (l *layout) add(column int, height float64) *slot {
	for len(l.columns) <= column {
		l.columns = append(l.columns, nil)
	}
	added := &slot{column: column, height: height}
	l.columns[column] = append(l.columns[column], added)
	return added
}

// columnsOf follows the longest path to each node, leaving out the edge that closes a cycle. A node
// that reads nothing then moves up to its first reader.
func columnsOf(count int, edges []graphEdge) []int {
	reads, readers := make([][]int, count), make([][]int, count)
	for _, edge := range edges {
		reads[edge.to], readers[edge.from] = append(reads[edge.to], edge.from), append(readers[edge.from], edge.to)
	}
	columns, begun, done := make([]int, count), make([]bool, count), make([]bool, count)
	var visit func(node int)
	visit = func(node int) {
		if begun[node] {
			return
		}
		begun[node] = true
		for _, read := range reads[node] {
			visit(read)
			if done[read] {
				columns[node] = max(columns[node], columns[read]+1)
			}
		}
		done[node] = true
	}
	for node := range count {
		visit(node)
	}
	for node := range count {
		if len(reads[node]) == 0 && len(readers[node]) > 0 {
			columns[node] = columns[slices.MinFunc(readers[node], func(a, b int) int { return columns[a] - columns[b] })] - 1
		}
	}
	return columns
}

// settle sweeps right and left a few times, drawing each slot toward its neighbours.
func (l *layout) settle() {
	for _, column := range l.columns {
		pack(column)
	}
	for range 6 {
		for _, column := range l.columns {
			drawToward(column, func(s *slot) []*slot { return s.left })
		}
		for _, column := range slices.Backward(l.columns) {
			drawToward(column, func(s *slot) []*slot { return s.right })
		}
	}
	for _, column := range l.columns {
		drawToward(column, func(s *slot) []*slot { return s.left })
	}
	all := slices.Concat(l.columns...)
	if len(all) == 0 {
		return
	}
	first := slices.MinFunc(all, func(a, b *slot) int { return cmp.Compare(a.y-a.height/2, b.y-b.height/2) })
	shift := graphMargin - first.y + first.height/2
	for _, s := range all {
		s.y += shift
		l.height = max(l.height, s.y+s.height/2+graphMargin)
	}
}

func (l *layout) spread() {
	x := float64(graphMargin)
	for _, column := range l.columns {
		var rise float64
		for _, s := range column {
			s.x = x
			for _, next := range s.right {
				rise = max(rise, math.Abs(next.y-s.y))
			}
		}
		l.width = x + nodeWidth + graphMargin
		x += nodeWidth + min(leastGap+rise/4, mostGap)
	}
}

func drawToward(column []*slot, neighbours func(*slot) []*slot) {
	for _, s := range column {
		if near := neighbours(s); len(near) > 0 {
			var sum float64
			for _, other := range near {
				sum += other.y
			}
			s.y = sum / float64(len(near))
		}
	}
	slices.SortStableFunc(column, func(a, b *slot) int { return cmp.Compare(a.y, b.y) })
	pack(column)
}

// pack moves slots apart as little as it can: those that would overlap move as one block, to their mean.
func pack(column []*slot) {
	type block struct{ sum, size float64 }
	var blocks []block
	offsets := make([]float64, len(column))
	for i, s := range column {
		if i > 0 {
			offsets[i] = offsets[i-1] + (column[i-1].height+s.height)/2 + rowGap
		}
		b := block{s.y - offsets[i], 1}
		for last := len(blocks) - 1; last >= 0 && blocks[last].sum/blocks[last].size > b.sum/b.size; last-- {
			b, blocks = block{b.sum + blocks[last].sum, b.size + blocks[last].size}, blocks[:last]
		}
		blocks = append(blocks, b)
	}
	i := 0
	for _, b := range blocks {
		for range int(b.size) {
			column[i].y = b.sum/b.size + offsets[i]
			i++
		}
	}
}
