"""The segment features of a file's lines, as a user would get them from `generate` and sentence-transformers.

python experiments/stock_features.py FILE [--no-labse]
"""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

MODEL, LABSE, PREFIX = "google-t5/t5-small", "sentence-transformers/LaBSE", "translate English to German: "
BATCH, MAX_TOKENS = 32, 128


@torch.inference_mode()
def main() -> None:
    segments = sorted(Path(sys.argv[1]).read_text(encoding="utf-8").splitlines(), key=len)
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModelForSeq2SeqLM.from_pretrained(MODEL)
    translations, states, difficulty = [], [], []
    for at in range(0, len(segments), BATCH):
        texts = [PREFIX + segment for segment in segments[at : at + BATCH]]
        inputs = tokenizer(texts, return_tensors="pt", padding=True, truncation=True, max_length=MAX_TOKENS)
        encoded, real = model.get_encoder()(**inputs), inputs.attention_mask[..., None]
        states.append((encoded.last_hidden_state * real).sum(1) / real.sum(1))
        settings = {"max_new_tokens": MAX_TOKENS, "output_logits": True, "return_dict_in_generate": True}
        output = model.generate(**inputs, encoder_outputs=encoded, **settings)
        translations += tokenizer.batch_decode(output.sequences, skip_special_tokens=True)
        steps = []
        for logits in output.logits:
            log_p = logits.log_softmax(-1)
            first, second = log_p.topk(2).values.exp().T
            steps.append(torch.stack([1 - first, second - first, -(log_p.exp() * log_p).sum(-1)], 1))
        taken = (output.sequences[:, 1:] != tokenizer.pad_token_id)[..., None]
        difficulty.append((torch.stack(steps, 1) * taken).sum(1) / taken.sum(1))
    means = {"states": torch.cat(states).mean().item(), "difficulty": torch.cat(difficulty).mean(0).tolist()}
    if "--no-labse" not in sys.argv:
        from sentence_transformers import SentenceTransformer

        labse = SentenceTransformer(LABSE)
        means["labse"] = labse.similarity_pairwise(labse.encode(segments), labse.encode(translations)).mean().item()
    print(json.dumps(means))


if __name__ == "__main__":
    main()
