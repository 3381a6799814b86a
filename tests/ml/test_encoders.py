import threading

import pytest
import torch
from transformers import BertModel

from ml.cores import Cores
from ml.encoders.bert import LAYERS, Bert, word_table
from ml.encoders.sources import SOURCES
from ml.encoders.tokens import WordTokenizer, padded
from tests.ml.threads import ANSWER, SPAM, THREAT


@pytest.mark.parametrize("role", ["english", "multilingual"])
def test_packed_layers_give_the_states_of_the_pretrained_model(role):
    folder, cpu = SOURCES[role].folder(), torch.device("cpu")
    tokenize = WordTokenizer(folder)
    ids, _, mask = padded([tokenize(tuple(text.split())) for text in (ANSWER, "ok", SPAM, THREAT)], cpu)
    theirs = BertModel.from_pretrained(folder)(ids, mask, output_hidden_states=True).hidden_states
    ours = Bert(folder, cpu)(word_table(folder)[ids], mask, (3, LAYERS))
    for states, layer in zip(ours, (3, LAYERS), strict=True):
        assert torch.allclose(states[mask], theirs[layer][mask], atol=1e-4)


def test_a_batch_gets_one_core_and_later_threads_keep_them_all():
    usual, later = torch.get_num_threads(), []
    cores = Cores(2)
    assert set(cores.pool.map(lambda _: torch.get_num_threads(), range(8))) == {1}
    thread = threading.Thread(target=lambda: later.append(torch.get_num_threads()))
    thread.start()
    thread.join()
    assert later == [usual]
