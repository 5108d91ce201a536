;; A student is asked for a scatterplot, from a table with one column of names and two of numbers.
;;
;; This is KNOW-IT-ALL, after the description by Baker, Corbett and Koedinger. It is not their code.
;; The student takes the task for a bar graph, a scatterplot or neither; chooses a column for each
;; axis; and, if both are right, lays each axis out as a scale or as a row of names.

(clear-all)
(define-model scatterplot
  (sgp :esc t :er t :egs 0.7 :ans 0.5 :rt -8 :lf 0.3)

  (chunk-type task state named x-label y-label view x y axis layout x-axis y-axis answer)
  (chunk-type column title holds)

  (define-chunks start choose-x await-x choose-y await-y check lay-out store finish done
                 yes no bars points unsure breed age height names numbers across up scale
                 category-on-x other-variables x-nominal y-nominal both-nominal correct)
  (add-dm (breed-column isa column title breed holds names)
          (age-column isa column title age holds numbers)
          (height-column isa column title height holds numbers))

  ;; What kind of graph is this?
  (p see-bar-graph   =goal> state start ==> =goal> state choose-x view bars)
  (p see-scatterplot =goal> state start ==> =goal> state choose-x view points)
  (p see-some-graph  =goal> state start ==> =goal> state choose-x view unsure)

  ;; Which column goes across?
  (p x-from-label    =goal> state choose-x x-label yes ==> =goal> state choose-y x age)
  (p x-from-question =goal> state choose-x named yes   ==> =goal> state choose-y x age)
  (p x-for-bars
     =goal> state choose-x view bars
   ==>
     =goal> state await-x
     +retrieval> holds names)
  (p x-for-points
     =goal> state choose-x view points
   ==>
     =goal> state await-x
     +retrieval> holds numbers)
  (p x-at-random
     =goal> state choose-x
   ==>
     =goal> state await-x
     +retrieval> - title nil)
  (p take-x
     =goal> state await-x
     =retrieval> title =title
   ==>
     =goal> state choose-y x =title)

  ;; Which goes up?
  (p y-from-label    =goal> state choose-y y-label yes ==> =goal> state check y height)
  (p y-from-question =goal> state choose-y named yes   ==> =goal> state check y height)
  (p y-at-random
     =goal> state choose-y x =x
   ==>
     =goal> state await-y
     +retrieval> - title nil - title =x)
  (p take-y
     =goal> state await-y
     =retrieval> title =title
   ==>
     =goal> state check y =title)

  ;; Is each axis a scale?
  (p names-across-for-bars
     =goal> state lay-out axis across view bars
   ==>
     =goal> state store layout names)
  (p scale-for-points  =goal> state lay-out view points ==> =goal> state store layout scale)
  (p scale-for-numbers =goal> state lay-out ==> =goal> state store layout scale)
  (p guess-scale       =goal> state lay-out ==> =goal> state store layout scale)
  (p guess-names       =goal> state lay-out ==> =goal> state store layout names)

  ;; Book-keeping: moving on, and scoring the drawing as the experimenter would.
  (p store-x =goal> state store axis across layout =layout ==> =goal> state lay-out axis up x-axis =layout)
  (p store-y =goal> state store axis up layout =layout     ==> =goal> state finish y-axis =layout)
  (p score-category  =goal> state check x breed        ==> =goal> state done answer category-on-x)
  (p score-swapped   =goal> state check x height       ==> =goal> state done answer other-variables)
  (p score-wrong-y   =goal> state check x age y breed  ==> =goal> state done answer other-variables)
  (p score-variables =goal> state check x age y height ==> =goal> state lay-out axis across)
  (p score-correct =goal> state finish x-axis scale y-axis scale ==> =goal> state done answer correct)
  (p score-x       =goal> state finish x-axis names y-axis scale ==> =goal> state done answer x-nominal)
  (p score-y       =goal> state finish x-axis scale y-axis names ==> =goal> state done answer y-nominal)
  (p score-both    =goal> state finish x-axis names y-axis names ==> =goal> state done answer both-nominal)

  (define-chunks (student isa task state start named yes x-label no y-label no))
  (goal-focus student))
