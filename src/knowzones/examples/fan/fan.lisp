;; The fan effect: the more facts are known about a person or a place, the slower each is recognised.
;;
;; The model reads a probe, recalls a fact about either its person or its place, and says yes if the
;; fact is the probe. Both words spread activation, thinned by their fans. The goal's state is a
;; string, so that it takes no share of that activation.

(clear-all)
(define-model fan
  (sgp :esc t :er t :mas 1.6 :ga 1 :lf 0.6 :rt -5)

  (chunk-type probe state person place answer)
  (chunk-type fact who where)

  ;; Fans. People: potter and judge 3; sailor and clerk 2; the rest 1.
  ;;       Places: market 3; tower and mill 2; the rest 1.
  (define-chunks potter judge sailor clerk miner dancer weaver
                 market tower mill garden bridge cellar stable chapel quarry yes no)
  (add-dm (potter-market isa fact who potter where market)
          (potter-tower isa fact who potter where tower)
          (potter-garden isa fact who potter where garden)
          (judge-stable isa fact who judge where stable)
          (judge-chapel isa fact who judge where chapel)
          (judge-quarry isa fact who judge where quarry)
          (sailor-market isa fact who sailor where market)
          (sailor-tower isa fact who sailor where tower)
          (clerk-mill isa fact who clerk where mill)
          (clerk-bridge isa fact who clerk where bridge)
          (miner-market isa fact who miner where market)
          (dancer-mill isa fact who dancer where mill)
          (weaver-cellar isa fact who weaver where cellar))

  (p read-probe
     "Stands for reading the sentence and pressing the key."
     =goal> state "start"
   ==>
     =goal> state "recall")

  (p recall-by-person
     =goal> state "recall" person =person
   ==>
     =goal> state "judge"
     +retrieval> who =person)

  (p recall-by-place
     =goal> state "recall" place =place
   ==>
     =goal> state "judge"
     +retrieval> where =place)

  (p same-fact
     =goal> state "judge" person =person place =place
     =retrieval> who =person where =place
   ==>
     =goal> state "done" answer yes)

  (p other-person
     =goal> state "judge" person =person
     =retrieval> - who =person
   ==>
     =goal> state "done" answer no)

  (p other-place
     =goal> state "judge" place =place
     =retrieval> - where =place
   ==>
     =goal> state "done" answer no)

  (spp read-probe :at 0.7)

  (define-chunks (trial isa probe state "start" person potter place market))
  (goal-focus trial))
