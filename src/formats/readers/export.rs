//! Files that are known and not read, each with the way on.

use super::LoadError;
use crate::text::{Message, say};

const FROM_PYTORCH: &str = "\
from safetensors.torch import save_file
save_file(torch.load(\"model.pt\", map_location=\"cpu\"), \"model.safetensors\")  # a state_dict
# Or from the model itself, which also records its activations and batch norm:
torch.onnx.export(model.eval(), (example_input,), \"model.onnx\")";

const FROM_KERAS: &str = "\
model = keras.saving.load_model(\"model.keras\", compile=False)  # or model.h5
model(example_input)  # Keras exports only a model that has been called.
model.export(\"model.onnx\", format=\"onnx\")
# Or the weights alone, without the activations and batch norm:
numpy.savez(\"model.npz\", *model.get_weights())";

const FROM_SCIKIT_LEARN: &str = "\
import numpy, skl2onnx  # for a scikit-learn model and its inputs X, an array or a DataFrame
row = X[:1].astype(\"float32\")
if not any(hasattr(step, \"transformers\") for step in model.get_params().values()):
    row = numpy.asarray(row)  # Only a ColumnTransformer takes its columns by name.
open(\"model.onnx\", \"wb\").write(skl2onnx.to_onnx(model, row).SerializeToString())
if hasattr(model, \"coefs_\"):  # An MLP with no pipeline round it can also do without skl2onnx.
    numpy.savez(\"model.npz\", *model.coefs_, *model.intercepts_)";

const FROM_SERIES: &str = "\
file, arrays = open(\"model.eqx\", \"rb\"), []
while file.peek(1):
    arrays.append(numpy.load(file))
numpy.savez(\"model.npz\", *arrays)";

const FROM_STABLE_BASELINES: &str = "\
policy = stable_baselines3.PPO.load(\"model.zip\", device=\"cpu\").policy
net = torch.nn.Sequential(policy.mlp_extractor.policy_net, policy.action_net)  # DQN: policy.q_net
torch.onnx.export(net.eval(), (example_observation,), \"model.onnx\")";

const FROM_NNET: &str = "\
lines = [line for line in open(\"model.nnet\") if line.strip() and not line.startswith(\"//\")]
rows = [[float(n) for n in line.split(\",\") if n.strip()] for line in lines]
arrays, rest = {}, rows[7:]  # Inputs and outputs stay in the file's normalised units.
for i, n in enumerate(map(int, rows[1][1:])):
    arrays[f\"{i}.weight\"], arrays[f\"{i}.bias\"], rest = rest[:n], rest[n:2 * n], rest[2 * n:]
numpy.savez(\"model.npz\", **arrays)";

const FROM_DICT: &str = "\
params = next(iter(numpy.load(\"model.npz\", allow_pickle=True).values())).item()  # if you trust it
numpy.savez(\"arrays.npz\", **params)";

pub const PYTORCH: LoadError = export(say!("kind.pytorch"), FROM_PYTORCH);
pub const KERAS: LoadError = export(say!("kind.keras"), FROM_KERAS);
pub const HDF5: LoadError = export(say!("kind.hdf5"), FROM_KERAS);
pub const PICKLE: LoadError = export(say!("kind.pickle"), FROM_SCIKIT_LEARN);
pub const STABLE_BASELINES: LoadError =
    export(say!("kind.stable-baselines"), FROM_STABLE_BASELINES);
pub const NNET: LoadError = export(say!("kind.nnet"), FROM_NNET);
pub const DICT: LoadError = export(say!("kind.dict"), FROM_DICT);
pub const NPY: LoadError =
    export(say!("kind.npy"), "numpy.savez(\"model.npz\", W1=W1, b1=b1, W2=W2, b2=b2)");
pub const NPY_SERIES: LoadError = export(say!("kind.npy-series"), FROM_SERIES);
pub const ONNX_FUNCTIONS: LoadError = export(
    say!("kind.onnx-functions"),
    "import onnx.inliner\n\
    onnx.save(onnx.inliner.inline_local_functions(onnx.load(\"model.onnx\")), \"inlined.onnx\")",
);

pub const GZIP: LoadError = other(say!("kind.gzip"), say!("advice.gunzip"));
pub const COMPRESSED: LoadError = other(say!("kind.compressed"), say!("advice.unpack"));
pub const LFS: LoadError = other(say!("kind.lfs"), say!("advice.lfs"));
pub const REPORT: LoadError = other(say!("kind.report"), SAVE_THE_NETWORK);
pub const LOG: LoadError = other(say!("kind.log"), SAVE_THE_NETWORK);

const SAVE_THE_NETWORK: Message = say!("advice.save-network");

const fn export(what: Message, lines: &'static str) -> LoadError {
    LoadError::Export { what, lines }
}

const fn other(what: Message, advice: Message) -> LoadError {
    LoadError::Other { what, advice }
}

/// What a text is, if it holds no network that we read.
pub fn for_text(text: &str) -> Option<LoadError> {
    // A .nnet file has comments, then four counts, of which the first is its layers, then its widths.
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut rows = lines.skip_while(|line| line.starts_with("//")).map(|line| {
        let cells = line.split_terminator(',').take(100);
        cells.map(|cell| cell.trim().parse::<u16>().ok()).collect::<Option<Vec<_>>>()
    });
    let is_nnet = matches!(
        (rows.next().flatten().as_deref(), rows.next().flatten()),
        (Some(&[layers, inputs, _, _]), Some(widths))
            if widths.len() == usize::from(layers) + 1 && widths[0] == inputs
    );
    let is_report =
        ["\"outcome\"", "\"queries\"", "\"attack\""].iter().all(|key| text.contains(key));
    let known = [(is_nnet, NNET), (is_report, REPORT), (text.starts_with("query,label,x0"), LOG)];
    known.into_iter().find_map(|(is, error)| is.then_some(error))
}
