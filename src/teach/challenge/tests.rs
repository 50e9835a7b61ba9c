use super::board::Board;
use super::game::{Game, Play, Refusal};
use super::grade::{Goal, HandIn, grade};
use super::homework::homework;
use super::levels::{self, BOARD, Secret};
use super::outline::{Area, Sketch};
use super::pieces;
use crate::network::{Layer, Network};

fn two_neurons([one, two]: [[f64; 3]; 2], output: [f64; 3]) -> Network {
    let hidden = Layer::new(&[&one[..2], &two[..2]], &[one[2], two[2]]).unwrap();
    Network::new(vec![hidden, Layer::new(&[&output[..2]], &output[2..]).unwrap()]).unwrap()
}

/// Says yes beyond x = 2, y = 2 and x + y = 2.
fn board() -> Board {
    let victim = two_neurons([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [1.0, 1.0, -2.0]);
    Board { victim, window: BOARD }
}

#[test]
fn weights_are_graded_up_to_order_and_positive_scale() {
    let error = |hidden, output| {
        let answer = HandIn::Weights { network: two_neurons(hidden, output) };
        grade(&board(), Goal::Weights { limit: 0.05 }, &answer).unwrap().measure
    };
    assert!(error([[0.0, 4.0, 0.0], [0.5, 0.0, 0.0]], [0.75, 6.0, -6.0]) < 1e-12);
    assert!((error([[1.0, 0.0, 0.1], [0.0, 1.0, 0.0]], [1.0, 1.0, -2.0]) - 0.1).abs() < 1e-12);
    assert_eq!(error([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [-1.0, -1.0, 2.0]), 4.0);
    assert_eq!(error([[0.0; 3]; 2], [0.0; 3]), 2.0);
}

#[test]
fn a_point_is_graded_by_its_distance_and_an_outline_against_a_constant_answer() {
    let near = |at| grade(&board(), Goal::Near { limit: 0.01 }, &HandIn::Point { at }).unwrap();
    assert!(near([2.005, -1.0]).met && !near([2.02, -1.0]).met);
    assert!((near([0.0, 0.0]).measure - 2f64.sqrt()).abs() < 1e-12);

    let matched = |corners: &[[f64; 2]]| {
        let outlines = vec![Area { corners: corners.to_vec(), label: 0 }];
        let answer = HandIn::Sketch { sketch: Sketch { outlines, outside: 1 } };
        grade(&board(), Goal::Match { limit: 0.95 }, &answer).unwrap().measure
    };
    assert!(matched(&[[-3.0, -3.0], [2.0, -3.0], [2.0, 0.0], [0.0, 2.0], [-3.0, 2.0]]) > 0.995);
    // The corner that it adds has an area of 2, and the victim's yes one of 13.
    let square = matched(&[[-3.0, -3.0], [2.0, -3.0], [2.0, 2.0], [-3.0, 2.0]]);
    assert!((square - 11.0 / 13.0).abs() < 0.01, "{square}");
    assert_eq!(matched(&[]), 0.0);
}

#[test]
fn the_tools_measure_a_piece_refuse_a_corner_and_keep_to_the_budget() {
    let mut game = Game::new(board(), 60);
    assert_eq!(game.play(Play::Bisect), Err(Refusal::NoGap));
    for y in [1.1, 0.05] {
        for step in [Play::Ask { at: [0.0, y] }, Play::Ask { at: [2.5, y] }] {
            game.play(step).unwrap();
        }
        let before = game.notebook.asked.len() as u32 + game.notebook.costs[1];
        game.play(Play::Slope).unwrap();
        assert_eq!(game.notebook.asked.len() as u32, before);
    }
    let [piece] = game.notebook.pieces[..] else { panic!("{:?}", game.notebook.pieces) };
    let expected = [1.0, 1.0, -2.0].map(|value| value / 2f64.sqrt());
    assert!(piece.plane.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.005), "{piece:?}");

    assert_eq!(game.play(Play::Ask { at: [f64::NAN, 0.0] }), Err(Refusal::Outside));
    game.play(Play::Ask { at: [-2.0, -2.0] }).unwrap();
    assert!(matches!(game.play(Play::Bisect), Err(Refusal::Dear { .. })));
    while game.play(Play::Halve).is_ok() {}
    assert_eq!((game.notebook.asked.len(), game.play(Play::Halve)), (60, Err(Refusal::Spent)));
}

/// Measures the slope at the middle of each piece, from a question on either side.
fn measured(board: &Board, budget: u32) -> Game {
    let mut game = Game::new(board.clone(), budget);
    for [p, q] in levels::boundary(&board.victim) {
        let [x, y] = [0, 1].map(|axis| p[axis].midpoint(q[axis]));
        let reach = 0.2 / crate::math::polygon::length([p, q]);
        for side in [reach, -reach] {
            let at = [x + side * (q[1] - p[1]), y - side * (q[0] - p[0])];
            game.play(Play::Ask { at: at.map(|value| value.clamp(-3.0, 3.0)) }).unwrap();
        }
        game.play(Play::Slope).unwrap();
    }
    game
}

fn matched(board: &Board, sketch: Sketch) -> f64 {
    grade(board, Goal::Match { limit: 0.9 }, &HandIn::Sketch { sketch }).unwrap().measure
}

#[test]
fn three_slopes_give_two_neurons_for_just_one_choice_of_the_middle_piece() {
    for seed in 0..100 {
        let board = levels::pose(Secret::TwoNeurons, seed).board;
        let found = measured(&board, 150).notebook.pieces;
        let wins = (0..3).filter(|&both| {
            let [one, two] = pieces::outer(&found, both).unwrap();
            let network = pieces::two_neurons([one, two, both].map(|i| found[i])).unwrap().network;
            let answer = HandIn::Weights { network };
            grade(&board, Goal::Weights { limit: 0.05 }, &answer).unwrap().met
        });
        assert_eq!(wins.count(), 1, "seed {seed}");
    }
}

#[test]
fn pieces_join_into_drawings_open_boundaries_holes_and_three_classes() {
    let mut boards = Vec::from_iter((0..5).map(|seed| levels::pose(Secret::Drawing, seed).board));
    let mut hole = boards[0].clone();
    hole.victim.layers[2].weight *= -1.0;
    hole.victim.layers[2].bias *= -1.0;
    let wedges = Layer::new(&[[1.0, 0.2], [-0.6, 1.0], [-0.5, -1.0]], &[0.0, 0.3, 0.0]).unwrap();
    let wedges = Board { victim: Network::new(vec![wedges]).unwrap(), window: BOARD };
    boards.extend([hole, wedges, board(), levels::pose(Secret::Line, 1).board]);
    for (index, board) in boards.iter().enumerate() {
        let sketch = Sketch::joined(board, &measured(board, 1000).notebook).unwrap();
        let share = matched(board, sketch);
        assert!(share > 0.98, "board {index}: {share}");
    }
}

#[test]
fn a_loop_drawn_by_hand_takes_the_label_of_the_answers_in_it() {
    let mut game = Game::new(board(), 1);
    game.play(Play::Ask { at: [0.0, 0.0] }).unwrap();
    let corners = vec![[-3.0, -3.0], [2.0, -3.0], [2.0, 0.0], [0.0, 2.0], [-3.0, 2.0]];
    assert!(matched(&board(), Sketch::drawn(vec![corners], &game.notebook.asked)) > 0.995);
}

#[test]
fn a_seed_keeps_its_victim() {
    let rows =
        |secret| serde_json::to_string(&levels::pose(secret, 7).board.victim.layers[0]).unwrap();
    assert_eq!(rows(Secret::Line), r#"{"weight":[[0.5,0.8]],"bias":[0.4]}"#);
    assert_eq!(rows(Secret::TwoNeurons), r#"{"weight":[[0.7,1.0],[-0.9,0.8]],"bias":[0.5,-0.3]}"#);
}

#[test]
fn a_sheet_holds_true_answers_and_its_key_rounds_to_the_victim() {
    for seed in 0..200 {
        let sheet = homework(seed);
        let labels = |ends: &[[f64; 2]; 2]| ends.map(|end| sheet.victim.label(&end));
        assert!(sheet.brackets.iter().all(|ends| labels(ends) == [0, 1]), "seed {seed}");
        assert!(sheet.solution.factors.iter().all(|&factor| factor > 0.0), "seed {seed}");
        let hidden = &sheet.victim.layers[0];
        for (weights, bias) in hidden.rows().iter().zip(hidden.bias()) {
            let wanted = [weights[0], weights[1], *bias];
            let is_near =
                |row: &[f64; 3]| row.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 0.02);
            assert!(sheet.rescaled.iter().any(is_near), "seed {seed}: {:?}", sheet.rescaled);
        }
    }
}
