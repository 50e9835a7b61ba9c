//! From outputs to labels. A lone output is the score of label 1, against a score of zero for label 0.

/// With one output, 1 ("yes") where it is positive and 0 ("no") elsewhere. With several, the
/// index of the first largest output.
pub type Label = usize;

/// The label with the highest score. Ties go to the first.
pub(crate) fn label_of(outputs: &[f64]) -> Label {
    match outputs {
        [only] => Label::from(*only > 0.0),
        _ => {
            (1..outputs.len()).fold(0, |best, i| if outputs[i] > outputs[best] { i } else { best })
        }
    }
}

/// The label whose score is output number `output` of `outputs`.
pub(crate) fn scored_by(output: usize, outputs: usize) -> Label {
    if outputs == 1 { 1 } else { output }
}

/// The terms `(output, factor)` of the margin by which label `a` beats label `b`.
pub(crate) fn margin_terms(outputs: usize, (a, b): (Label, Label)) -> [(usize, f64); 2] {
    match outputs {
        1 => [(0, a as f64 - b as f64), (0, 0.0)],
        _ => [(a, 1.0), (b, -1.0)],
    }
}

/// The strongest other label, and the margin by which `label` beats it.
pub(crate) fn rival(outputs: &[f64], label: Label) -> (Label, f64) {
    let margin = |rival| {
        let terms = margin_terms(outputs.len(), (label, rival));
        (rival, terms.iter().map(|&(output, factor)| factor * outputs[output]).sum::<f64>())
    };
    let margins = (0..outputs.len().max(2)).filter(|&rival| rival != label).map(margin);
    margins.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are two labels at least")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_is_no_and_ties_go_to_the_first_class() {
        assert_eq!(label_of(&[0.0]), 0);
        assert_eq!(label_of(&[1e-300]), 1);
        assert_eq!(label_of(&[1.0, 2.0, 2.0]), 1);
    }

    #[test]
    fn a_lone_output_acts_as_the_second_of_two() {
        for label in [0, 1] {
            assert_eq!(rival(&[2.5], label), rival(&[0.0, 2.5], label));
        }
        assert_eq!(rival(&[2.5], 0), (1, -2.5));
        assert_eq!(rival(&[1.0, 5.0, 3.0], 1), (2, 2.0));
        assert_eq!([scored_by(0, 1), scored_by(0, 2), scored_by(1, 2)], [1, 0, 1]);
    }
}
