{
    (%0) = "pd_op.feed" () {col:0,name:"x"} : () -> tensor<5x2x3xf32>
    (%1) = "pd_op.feed" () {col:1,name:"mean"} : () -> tensor<3xf32>
    (%2) = "pd_op.feed" () {col:2,name:"log"} : () -> tensor<1xf32>
    (%3, %4, %5) = "custom_op.track" (%0, %1, %2) {fast:false,keepdim:true,n:4,pads:[]} : (tensor<5x2x3xf32>, tensor<3xf32>, tensor<1xf32>) -> tensor<5x8xf32>, tensor<3xf32>, tensor<3xf32>
    (%6) = "pd_op.fetch" (%3) {col:0,name:"y"} : (tensor<5x8xf32>) -> tensor<5x8xf32>
}
