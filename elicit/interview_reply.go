package elicit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/credence/credence/internal/names"
	"github.com/credence/credence/internal/number"
)

// MaxReplyBytes bounds one reply, with its reason.
const MaxReplyBytes = 64 << 10

// Reply is an answer as it was typed.
type Reply struct {
	// Value is a number or a state's name. For weights it has a number for each
	// factor, or none. For a profile's figure it may be "reliability 0.4" instead.
	Value string
	// Low and High are the expert's own 80% range for an estimate, or both empty.
	Low, High string
	Why       string
}

// String writes the reply as the line that [Interview.ParseLine] reads.
func (r Reply) String() string {
	line := r.Value
	if r.Low != "" || r.High != "" {
		line += fmt.Sprintf(" (%s to %s)", r.Low, r.High)
	}
	if r.Why != "" {
		line += " # " + r.Why
	}
	return line
}

var (
	rangeAtEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(.+?)[(\[]\s*(?:([^()\[\]]+?)\s*(?:\bto\b|\.\.+|;|–|-|, )\s*([^()\[\]]+?))?\s*[)\]]$`)
	})
	reliabilityReply = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^r(?:eliability)?\s*[:=]?\s*([\d.,].*)$`) })
)

// ParseLine splits an answer on one line, such as "70 (60 to 85) # two teams".
// A reason that the line leaves out stays as it was, and so does a range that
// still holds the value; a bare "#" or "()" drops it.
func (iv *Interview) ParseLine(p *Prompt, line string) Reply {
	line = strings.TrimSpace(line)
	reply := Reply{Value: line, Why: p.Current.Why}
	isState := func() bool { return p.TakesEstimate() && iv.Model.Nodes[p.Node].FindState(reply.Value) >= 0 }
	if value, why, found := strings.Cut(line, "#"); found && !isState() {
		reply.Value, reply.Why = strings.TrimSpace(value), strings.TrimSpace(why)
	}
	if !p.TakesEstimate() {
		return Reply{Value: reply.Value}
	}
	if reply.Value == "" {
		reply.Value = p.Current.Value
	}
	if parts := rangeAtEnd().FindStringSubmatch(reply.Value); parts != nil && !isState() {
		reply.Value, reply.Low, reply.High = strings.TrimSpace(parts[1]), parts[2], parts[3]
	} else if value, err := iv.Model.Nodes[p.Node].readValue(reply.Value); err == nil && p.Current.Low != "" && p.Estimate.Spread.Range.holds(value) {
		reply.Low, reply.High = p.Current.Low, p.Current.High
	}
	return reply
}

func (r *Range) holds(value float64) bool { return r.P10 <= value && value <= r.P90 }

// readAmount reads a reply's number, whose unit has been dropped.
func readAmount(text string) (float64, error) {
	if text == "" {
		return 0, errors.New("the answer is empty")
	}
	return number.Typed(text)
}

func (n *Node) readAmount(text string) (float64, error) { return readAmount(n.Scale.WithoutUnit(text)) }

// readValue reads a number on the node's scale, or a state's name, which stands for the state's middle.
func (n *Node) readValue(text string) (float64, error) {
	text = strings.TrimSpace(text)
	value, err := n.readAmount(text)
	switch state := n.FindState(text); {
	case state >= 0 && (err != nil || n.Scale == nil || n.Scale.CheckValue(value) != nil):
		middle := n.Scale.Outward((n.edge(state) + n.edge(state+1)) / 2)
		rounded, _ := number.Parse(number.Short(middle))
		if from, to := n.Interval(state); 100*math.Abs(rounded-middle) <= to-from {
			return rounded, nil
		}
		return middle, nil
	case err == nil:
		return value, n.Scale.CheckValue(value)
	case strings.IndexFunc(text, unicode.IsLetter) == 0:
		return 0, names.Unknown("state", text, n.States)
	}
	return 0, err
}

// readEstimate reads the reply to a root, a case or a row.
func (iv *Interview) readEstimate(p *Prompt, reply Reply) (*Estimate, error) {
	n := &iv.Model.Nodes[p.Node]
	value, err := n.readValue(reply.Value)
	if err != nil {
		return nil, err
	}
	estimate := &Estimate{Value: value, When: p.When, Why: strings.ToValidUTF8(strings.TrimSpace(reply.Why), "\ufffd")}
	if strings.TrimSpace(reply.Low+reply.High) != "" {
		estimate.Spread.Range, err = n.readRange(reply, value)
	} else if p.Estimate != nil && p.Estimate.Spread.Range == nil {
		estimate.Spread = p.Estimate.Spread // a sigma or reliability that was typed into the file
	}
	if err == nil && !estimate.Spread.Given() && !iv.Expert.Spread.Given() {
		err = errors.New("an estimate needs a spread: answer the questions about yourself first, or give a range")
	}
	return estimate, err
}

func (n *Node) readRange(reply Reply, value float64) (*Range, error) {
	low, lowErr := n.readAmount(reply.Low)
	high, highErr := n.readAmount(reply.High)
	r := &Range{P10: low, P90: high}
	switch err := cmp.Or(lowErr, highErr, n.Scale.CheckValue(low), n.Scale.CheckValue(high)); {
	case err != nil:
		return nil, fmt.Errorf("in the range: %w", err)
	case low > high:
		return nil, fmt.Errorf("a range runs from low to high: write %v to %v", number.Exact(high), number.Exact(low))
	case !r.holds(value):
		return nil, fmt.Errorf("%s is outside its own range of %s to %s", n.Scale.Amount(value), number.Exact(low), number.Exact(high))
	}
	return r, nil
}

// readFigure reads the reply to a question about the expert, and says which figure it gives.
func readFigure(p *Prompt, text string) (PromptKind, float64, error) {
	text = strings.TrimSpace(text)
	kind := p.Kind
	if parts := reliabilityReply().FindStringSubmatch(text); parts != nil {
		kind, text = AskReliability, parts[1]
	}
	percent := strings.HasSuffix(text, "%")
	if kind == AskReliability {
		value, err := readAmount(withoutUnit(text, "%"))
		if percent {
			value /= 100
		}
		return kind, value, cmp.Or(err, Spread{Reliability: &value}.Check(nil))
	}
	value, err := readAmount(withoutUnit(text, p.Unit))
	switch {
	case err != nil && kind == AskHitRate && !strings.ContainsFunc(text, unicode.IsDigit):
		err = fmt.Errorf(`%w; with no record of past estimates, write a reliability from 0 to 1, as in "reliability 0.4"`, err)
	case err != nil:
	case value < p.Least || value > p.Most:
		err = fmt.Errorf("%s is not from %v to %v", text, p.Least, p.Most)
	case kind == AskHitRate && value > 0 && value < 1 && !percent:
		err = fmt.Errorf("%q is ambiguous: write %s%% or %[1]s%%", text, number.Short(100*value))
	}
	return kind, value, err
}

// readWeights reads a weight for each factor, by the factor's node. With no text, each keeps its own.
func readWeights(p *Prompt, text string) (map[int]float64, error) {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == ';' })
	if len(words) == 1 && len(p.Factors) > 1 {
		words = strings.Split(strings.Trim(words[0], ","), ",")
	}
	if len(words) > 0 && len(words) != len(p.Factors) {
		return nil, fmt.Errorf("%s need as many weights, not %d", number.Count(len(p.Factors), "factor"), len(words))
	}
	weights := map[int]float64{}
	for i, factor := range p.Factors {
		weight, err := factor.Weight, error(nil)
		if len(words) > 0 {
			weight, err = number.Typed(strings.TrimSuffix(words[i], ","))
		}
		// A weight that was typed into the file may stay, whatever it is.
		if err == nil && weight != factor.Weight && (weight < p.Least || weight > p.Most) {
			err = fmt.Errorf("%s is not from %v to %v", number.Exact(weight), p.Least, p.Most)
		}
		if err != nil {
			return nil, fmt.Errorf("the weight of %s: %w", factor.Title, err)
		}
		weights[factor.Node] = weight
	}
	return weights, nil
}
