import pickle
import random
import subprocess
import sys

import nlpaug.augmenter.char as nac
import nlpaug.flow as naf
from conftest import SENTENCES
from pivot_paraphrase.nlpaug import PivotAug

SENTENCE = SENTENCES[0]


def test_it_gives_the_indexs_rewrites_and_leaves_the_rest_alone(index):
    augmenter = pickle.loads(pickle.dumps(PivotAug(index.path, min_score=0.3)))
    rewrites = index.rewrite(SENTENCE, 16, min_score=0.3)
    first, second = augmenter.augment([SENTENCE, "Xyzzy  plugh."])
    assert (first in rewrites, second) == (True, "Xyzzy  plugh.")
    several = augmenter.augment(SENTENCE, n=2, num_thread=2)
    assert len(several) == 2
    assert set(several) <= set(rewrites)


def test_it_is_repeatable_inside_a_pipeline(index):
    flow = naf.Sequential([PivotAug(index), nac.RandomCharAug(aug_word_max=1)])

    def run():
        random.seed(1)
        return naf.Sequential([flow[0]]).augment(SENTENCES)

    assert run() == run() != SENTENCES
    assert len(flow.augment(SENTENCE, n=3)) == 3


def test_an_iterator_of_options_holds_for_every_call(index):
    assert PivotAug(index).augment(SENTENCE) != [SENTENCE]
    augmenter = PivotAug(index, protect=iter(SENTENCE.rstrip(".").split()))
    assert augmenter.augment(SENTENCE) == [SENTENCE]


def test_the_package_needs_nothing_else():
    check = "import sys, pivot_paraphrase; assert not {'nlpaug', 'numpy', 'tqdm'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", check], check=True)
