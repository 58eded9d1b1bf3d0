package evaluate

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Significance is the p-value below which one model is called better than another.
const Significance = 0.05

// PairedTest returns the one-sided p-value for "the gains are positive on
// average". A gain is how much less one model lost than another on the same rows.
//
// For independent gains, overlap is 0 and this is Student's test. Splits that
// share training rows are not independent: for them overlap is the number of
// test rows over the number of training rows (Nadeau and Bengio, 2003).
func PairedTest(gains []float64, overlap float64) float64 {
	if len(gains) < 2 {
		return 1
	}
	n := float64(len(gains))
	mean, variance := stat.MeanVariance(gains, nil)
	return upperTail(mean, variance*(1/n+overlap), n-1)
}

// AUCTest returns the one-sided p-value for "scores have a greater AUC than
// other" on one set of rows (DeLong, DeLong and Clarke-Pearson, 1988).
func AUCTest(scores, other, defects []float64) float64 {
	var clean, defective []float64
	theirs := placements(other, defects)
	for i, ours := range placements(scores, defects) {
		if defects[i] > 0 {
			defective = append(defective, ours-theirs[i])
		} else {
			clean = append(clean, ours-theirs[i])
		}
	}
	m, n := float64(len(defective)), float64(len(clean))
	if min(m, n) < 2 {
		return 1
	}
	gain, variance := stat.MeanVariance(defective, nil)
	return upperTail(gain, variance/m+stat.Variance(clean, nil)/n, min(m, n)-1)
}

func upperTail(mean, variance, freedom float64) float64 {
	const rounding = 1e-9 // models that differ only by rounding are the same
	if math.Abs(mean) < rounding {
		return 0.5
	}
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Survival(mean / max(math.Sqrt(max(variance, 0)), rounding*rounding))
}
